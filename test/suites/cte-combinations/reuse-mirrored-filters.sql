-- Two CTEs write the same filter in opposite order.
WITH a AS (SELECT * FROM purchases WHERE state = 'a'),
b AS (SELECT * FROM purchases WHERE 'a' = state)
SELECT a.total, b.total FROM a JOIN b USING (shopper_id);
