-- The partition filters of two readers are pushed in together.
WITH p AS MATERIALIZED (SELECT * FROM clicks)
SELECT action FROM p WHERE click_day = DATE '2024-01-01'
UNION ALL SELECT action FROM p WHERE click_day = DATE '2024-01-02' AND dwell_ms > 3;
