-- The two rank filters are pushed into a materialized window.
WITH l AS MATERIALIZED (SELECT *, row_number() OVER (PARTITION BY shopper_id
  ORDER BY placed_at DESC) n FROM purchases)
SELECT a.total - b.total FROM l a JOIN l b ON a.shopper_id = b.shopper_id AND a.n = 1
  AND b.n = 2;
