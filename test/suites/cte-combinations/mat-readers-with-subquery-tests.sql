-- Both readers filter by a subquery.
WITH p AS MATERIALIZED (SELECT * FROM refunds)
SELECT * FROM p WHERE shopper_id IN (SELECT shopper_id FROM shoppers)
UNION ALL SELECT * FROM p WHERE NOT EXISTS (SELECT 1 FROM purchases x WHERE x.purchase_id = p.purchase_id);
