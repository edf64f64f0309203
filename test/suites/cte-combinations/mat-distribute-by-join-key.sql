-- A materialized CTE is already distributed by the join key.
WITH l AS MATERIALIZED (SELECT shopper_id, total FROM purchases DISTRIBUTE BY shopper_id)
SELECT a.shopper_id FROM l a JOIN l b USING (shopper_id);
