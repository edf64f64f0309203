-- A filtered recursive CTE is joined on a partition column.
WITH RECURSIVE d(x) AS (SELECT DATE '2024-01-01' UNION ALL SELECT x + INTERVAL 1 DAY
  FROM d WHERE x < DATE '2024-02-01')
SELECT action FROM clicks JOIN d ON click_day = x WHERE x > DATE '2024-01-05';
