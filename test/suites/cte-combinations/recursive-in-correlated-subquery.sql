-- A recursion is defined inside a correlated scalar subquery.
SELECT outlet_id, (WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r
  WHERE n < 5) SELECT max(n) FROM r WHERE n < outlet_id) FROM outlets;
