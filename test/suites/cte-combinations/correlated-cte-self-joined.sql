-- A correlated CTE is joined with itself in a scalar subquery.
SELECT * FROM outlets o WHERE outlet_id > (WITH a AS (SELECT * FROM purchases
  WHERE outlet_id = o.outlet_id) SELECT count(*) FROM a x JOIN a y USING (shopper_id));
