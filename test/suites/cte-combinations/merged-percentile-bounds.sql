-- Two subqueries take elements of one aggregate.
WITH a AS (SELECT percentile_approx(total, array(0.25, 0.75)) q FROM purchases)
SELECT * FROM purchases WHERE total BETWEEN (SELECT q[0] FROM a) AND (SELECT q[1]
  FROM a);
