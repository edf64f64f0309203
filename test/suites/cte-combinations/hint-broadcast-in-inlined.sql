-- A BROADCAST hint in a CTE reaches both joins that read it.
WITH a AS (SELECT /*+ BROADCAST */ * FROM refunds)
SELECT 1 FROM purchases p JOIN a ON p.purchase_id = a.purchase_id JOIN a b ON b.shopper_id = p.shopper_id;
