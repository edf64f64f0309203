-- One aggregate gives the partition to read in two tables.
WITH p AS (SELECT max(cal_day) AS d FROM trading_days)
SELECT action FROM clicks WHERE click_day = (SELECT d FROM p)
UNION ALL SELECT action FROM action_counts WHERE click_day >= (SELECT d FROM p);
