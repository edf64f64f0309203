-- The readers' Python filters are pushed into a materialized CTE.
CREATE FUNCTION f(x BIGINT) RETURNS BIGINT LANGUAGE PYTHON;
WITH l AS MATERIALIZED (SELECT shopper_id k FROM purchases)
SELECT * FROM l WHERE f(k) > 1
UNION ALL SELECT * FROM l WHERE f(k) < 0;
