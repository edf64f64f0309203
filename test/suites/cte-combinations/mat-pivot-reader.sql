-- One reader of a materialized CTE is a PIVOT.
WITH a AS MATERIALIZED (SELECT cause, count(*) n FROM refunds GROUP BY cause)
SELECT * FROM a PIVOT (sum(n) FOR cause IN ('a', 'b')) CROSS JOIN (SELECT sum(n)
  FROM a);
