-- Two stacked views each have a CTE, over a random column.
CREATE TEMP VIEW v1 AS WITH a AS (SELECT *, rand() r FROM refunds)
SELECT x.cause, y.r FROM a x JOIN a y USING (refund_id);
CREATE TEMP VIEW v2 AS WITH a AS (SELECT * FROM v1)
SELECT * FROM a
UNION ALL SELECT * FROM a;
WITH a AS (SELECT * FROM v2)
SELECT count(*) FROM a WHERE r > 0.5;
