-- Two readers put different limits on one recursion.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t)
(SELECT n FROM t LIMIT 5)
UNION ALL (SELECT n FROM t LIMIT 7);
