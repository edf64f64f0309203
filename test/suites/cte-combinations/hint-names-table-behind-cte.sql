-- A hint names a table that only the CTE reads.
WITH a AS (SELECT * FROM refunds)
SELECT /*+ BROADCAST(refunds) */ 1 FROM purchases JOIN a USING (purchase_id);
