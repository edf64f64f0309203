-- Functions of the task make a CTE non-deterministic.
WITH p AS (SELECT current_date() AS d, input_file_name() AS f, spark_partition_id() AS i
  FROM refunds)
SELECT f FROM p
UNION ALL SELECT string(i) FROM p;
