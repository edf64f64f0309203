-- The readers' filters remove one branch of the CTE's union.
WITH l AS MATERIALIZED (SELECT 'a' k, total FROM purchases UNION ALL SELECT 'b', paid_back
  FROM refunds)
SELECT total FROM l WHERE k = 'a'
UNION ALL SELECT -total FROM l WHERE k = 'a';
