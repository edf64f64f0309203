-- A materialized CTE is full-joined with itself by USING.
WITH a AS MATERIALIZED (SELECT * FROM aisles)
SELECT * FROM a FULL JOIN a b USING (aisle_id);
