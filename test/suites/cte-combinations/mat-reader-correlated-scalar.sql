-- The only reader's filter holds a correlated scalar subquery.
WITH p AS MATERIALIZED (SELECT * FROM refunds)
SELECT * FROM p WHERE paid_back > (SELECT avg(total) FROM purchases x WHERE x.shopper_id = p.shopper_id);
