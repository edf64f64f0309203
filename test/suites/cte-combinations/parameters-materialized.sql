-- The one-row CTE of bounds is materialized.
WITH p AS MATERIALIZED (SELECT DATE '2024-01-01' AS lo, DATE '2024-02-01' AS hi)
SELECT action FROM clicks WHERE click_day BETWEEN (SELECT lo FROM p) AND (SELECT hi
  FROM p);
