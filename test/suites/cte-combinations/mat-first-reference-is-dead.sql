-- An unused CTE holds the first reference to a materialized one.
WITH s AS MATERIALIZED (SELECT * FROM purchases),
dead AS (SELECT * FROM s)
SELECT total FROM s;
