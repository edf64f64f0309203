-- Rows are split by a row number in random order.
WITH p AS (SELECT row_number() OVER (ORDER BY rand()) AS n, refund_id FROM refunds)
SELECT * FROM p WHERE n <= 10
UNION ALL SELECT * FROM p WHERE n > 10;
