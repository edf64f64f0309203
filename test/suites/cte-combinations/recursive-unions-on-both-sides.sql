-- The anchor and the step are unions themselves.
WITH RECURSIVE r(n) AS ((SELECT 1 UNION ALL SELECT 2) UNION ALL (SELECT n + 1
  FROM r WHERE n < 5 UNION ALL SELECT n + 2 FROM r WHERE n < 3))
SELECT * FROM r;
