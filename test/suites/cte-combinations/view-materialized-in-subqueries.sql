-- Two subqueries read a view that has a materialized CTE.
CREATE TEMP VIEW v1 AS WITH a AS MATERIALIZED (SELECT * FROM refunds)
SELECT * FROM a;
SELECT * FROM purchases WHERE purchase_id IN (SELECT purchase_id FROM v1) AND total > (SELECT max(paid_back)
  FROM v1);
