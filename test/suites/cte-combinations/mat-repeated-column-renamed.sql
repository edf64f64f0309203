-- Two names for one column get different filters.
WITH a(x, y) AS MATERIALIZED (SELECT aisle_id, aisle_id FROM aisles)
SELECT * FROM a JOIN a b ON a.x = b.y WHERE b.x > 1 AND a.y < 9;
