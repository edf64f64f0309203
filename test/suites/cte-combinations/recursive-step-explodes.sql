-- The step of a recursion has a generator.
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + e FROM r LATERAL VIEW explode(array(1, 2)) x AS e
  WHERE n < 6)
SELECT * FROM r;
