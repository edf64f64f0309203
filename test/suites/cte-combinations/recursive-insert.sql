-- A recursion feeds an INSERT.
WITH RECURSIVE r(n, s) AS (SELECT 1, 'a' UNION ALL SELECT n + 1, s || 'b' FROM r
  WHERE n < 5)
INSERT INTO review_queue SELECT n, length(s) FROM r;
