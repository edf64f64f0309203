-- The query reads a table before a view's materialized CTE does.
CREATE TEMP VIEW v1 AS WITH a AS MATERIALIZED (SELECT * FROM refunds)
SELECT * FROM a;
SELECT r.cause FROM refunds r JOIN v1 USING (refund_id);
