-- Two uncorrelated EXISTS read one materialized CTE.
WITH a AS MATERIALIZED (SELECT * FROM refunds)
SELECT * FROM outlets WHERE EXISTS (SELECT * FROM a) AND NOT EXISTS (SELECT *
  FROM a WHERE cause = 'x');
