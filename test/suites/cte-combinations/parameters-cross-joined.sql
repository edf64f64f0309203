-- A one-row CTE of constants supplies partition bounds through a cross join.
WITH p AS (SELECT DATE '2024-01-01' AS lo, DATE '2024-02-01' AS hi)
SELECT action FROM clicks, p WHERE click_day BETWEEN lo AND hi;
