-- A recursion with its own level limit is read through ORDER BY and LIMIT.
WITH RECURSIVE f(n, a, b) MAX RECURSION LEVEL 200 AS (VALUES (1, 0L, 1L) UNION ALL SELECT n + 1, b, a + b
  FROM f WHERE n < 90)
SELECT a FROM f ORDER BY n LIMIT 5;
