-- first and collect_list count as deterministic.
WITH p AS (SELECT first(cause) AS f, collect_list(cause) AS l, any_value(refund_id) AS a
  FROM refunds GROUP BY shopper_id)
SELECT f FROM p
UNION ALL SELECT l[0] FROM p;
