-- A CTE ends in DISTRIBUTE BY rand().
WITH p AS (SELECT * FROM refunds DISTRIBUTE BY rand())
SELECT cause FROM p
UNION ALL SELECT cause FROM p;
