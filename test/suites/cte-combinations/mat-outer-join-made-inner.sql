-- The readers' filters turn the CTE's outer join into an inner one.
WITH l AS MATERIALIZED (SELECT p.total, r.cause FROM purchases p LEFT JOIN refunds r USING (purchase_id))
SELECT total FROM l WHERE cause = 'a'
UNION ALL SELECT total FROM l WHERE cause = 'b' AND total > 1;
