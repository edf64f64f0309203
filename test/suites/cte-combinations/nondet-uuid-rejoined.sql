-- Two CTEs are joined again on a generated key.
WITH s AS (SELECT uuid() id, * FROM purchases),
a AS (SELECT id, total FROM s),
b AS (SELECT id, state FROM s WHERE voucher IS NULL)
SELECT * FROM a LEFT JOIN b USING (id);
