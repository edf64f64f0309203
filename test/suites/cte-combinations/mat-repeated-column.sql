-- A materialized CTE lists one column twice.
WITH a AS MATERIALIZED (SELECT aisle_id, aisle_id FROM aisles)
SELECT count(*) FROM a, a b;
