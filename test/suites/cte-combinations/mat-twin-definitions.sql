-- Two materialized CTEs have the same body.
WITH s AS MATERIALIZED (SELECT * FROM purchases),
t AS MATERIALIZED (SELECT * FROM purchases)
SELECT s.total, t.total FROM s JOIN t USING (purchase_id);
