-- A random CTE is read by a join and by a correlated subquery.
WITH s AS (SELECT uuid() id, shopper_id FROM purchases)
SELECT (SELECT max(id) FROM s WHERE s.shopper_id = h.shopper_id), id FROM shoppers h JOIN s USING (shopper_id);
