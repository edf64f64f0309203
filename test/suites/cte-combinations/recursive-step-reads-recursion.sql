-- The step of one recursion reads another.
WITH RECURSIVE a(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a WHERE n < 3),
b(m) AS (SELECT 1 UNION ALL SELECT m + n FROM b, a WHERE m < 9)
SELECT * FROM b;
