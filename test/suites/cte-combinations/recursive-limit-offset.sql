-- LIMIT and OFFSET end a recursion that has no condition.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t)
SELECT * FROM t LIMIT 5 OFFSET 2;
