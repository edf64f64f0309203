-- Two of three readers have the same filter.
WITH p AS MATERIALIZED (SELECT * FROM clicks)
SELECT action FROM p WHERE dwell_ms > 3
UNION ALL SELECT action FROM p WHERE dwell_ms <= 3
UNION ALL SELECT action FROM p WHERE dwell_ms > 3;
