-- A materialized CTE is summarized twice into one partition.
WITH a AS MATERIALIZED (SELECT * FROM clicks)
INSERT OVERWRITE action_counts PARTITION (click_day = '2024-01-01')
SELECT action, count(*) FROM a GROUP BY action
UNION ALL SELECT 'all', count(*) FROM a;
