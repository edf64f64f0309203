-- A nested WITH reads a random CTE before the main query does.
WITH s AS (SELECT rand() r, shopper_id FROM purchases)
SELECT * FROM s JOIN (WITH u AS (SELECT r, shopper_id FROM s WHERE r > 0.5) SELECT *
  FROM u) USING (shopper_id);
