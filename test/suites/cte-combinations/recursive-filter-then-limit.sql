-- A filter stands between an endless recursion and its LIMIT.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t)
SELECT n * 2 FROM t WHERE n % 2 = 0 LIMIT 5;
