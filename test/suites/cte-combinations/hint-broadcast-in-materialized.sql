-- A BROADCAST hint stands in a materialized CTE.
WITH a AS MATERIALIZED (SELECT /*+ BROADCAST(refunds) */ * FROM refunds)
SELECT 1 FROM purchases p JOIN a ON p.purchase_id = a.purchase_id JOIN a b ON b.shopper_id = p.shopper_id;
