-- BETWEEN tests a subquery that has a random CTE.
SELECT (WITH a AS (SELECT rand() r FROM refunds) SELECT max(x.r) FROM a x, a y) BETWEEN 0
  AND 1;
