-- A recursive calendar is the outer side of a join with a partitioned table.
WITH RECURSIVE d(x) AS (SELECT DATE '2024-01-01' UNION ALL SELECT date_add(x, 1)
  FROM d WHERE x < DATE '2024-02-01')
SELECT x, count(click_id) FROM d LEFT JOIN clicks ON click_day = x GROUP BY x;
