-- Three subqueries read a one-row summary.
WITH a AS (SELECT avg(total) m, stddev(total) s FROM purchases)
SELECT (total - (SELECT m FROM a)) / (SELECT s FROM a) FROM purchases WHERE total > (SELECT m + s
  FROM a);
