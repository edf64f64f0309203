-- A multi-insert reads a random CTE through another.
WITH a AS (SELECT rand() r, refund_id FROM refunds),
b AS (SELECT * FROM a UNION ALL SELECT * FROM a)
FROM b
INSERT INTO review_queue SELECT refund_id, r WHERE r < 0.5
INSERT OVERWRITE shopper_spend SELECT refund_id, r;
