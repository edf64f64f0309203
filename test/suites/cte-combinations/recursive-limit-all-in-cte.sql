-- LIMIT ALL applies to one of two references to a recursion.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 9),
u AS (SELECT * FROM t LIMIT ALL)
SELECT * FROM u, t;
