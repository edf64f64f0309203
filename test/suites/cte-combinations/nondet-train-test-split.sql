-- A seeded random column splits rows between two further CTEs.
WITH s AS (SELECT *, rand(42) r FROM purchases),
train AS (SELECT * FROM s WHERE r < 0.8),
test AS (SELECT * FROM s WHERE r >= 0.8)
SELECT 'train', count(*), avg(total) FROM train
UNION ALL SELECT 'test', count(*), avg(total) FROM test;
