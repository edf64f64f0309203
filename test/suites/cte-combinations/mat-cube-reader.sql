-- One reader of a materialized CTE is a CUBE.
WITH a AS MATERIALIZED (SELECT * FROM refunds)
SELECT cause, grouping(cause), count(*) FROM a GROUP BY CUBE (cause, shopper_id)
UNION ALL SELECT cause, 0, 0 FROM a;
