-- WITH stands both before and after INSERT.
WITH a AS (SELECT * FROM clicks)
INSERT INTO action_counts BY NAME WITH b AS MATERIALIZED (SELECT * FROM a)
SELECT click_day, action, count(*) AS hits FROM b GROUP BY ALL;
