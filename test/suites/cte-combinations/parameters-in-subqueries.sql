-- A one-row CTE of constants supplies partition bounds through scalar subqueries.
WITH p AS (SELECT DATE '2024-01-01' AS lo, DATE '2024-02-01' AS hi)
SELECT action FROM clicks WHERE click_day BETWEEN (SELECT lo FROM p) AND (SELECT hi
  FROM p);
