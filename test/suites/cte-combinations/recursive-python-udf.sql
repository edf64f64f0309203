-- Both the anchor and the step call Python.
CREATE FUNCTION f(x INT) RETURNS INT LANGUAGE PYTHON AS $$ return x $$;
WITH RECURSIVE r(n) AS (SELECT f(1) UNION ALL SELECT f(n) FROM r WHERE n < 6)
SELECT * FROM r;
