-- A reader's filter tests against an earlier materialized CTE.
WITH g AS MATERIALIZED (SELECT shopper_id FROM shoppers),
p AS MATERIALIZED (SELECT * FROM refunds)
SELECT refund_id FROM p WHERE shopper_id IN (SELECT shopper_id FROM g)
UNION ALL SELECT refund_id FROM p WHERE cause = 'x';
