-- The result of a Python table function is read twice.
CREATE FUNCTION tf(t TABLE) RETURNS TABLE(o INT) LANGUAGE PYTHON AS $$ pass $$;
WITH a AS (SELECT * FROM refunds),
b AS (SELECT * FROM tf(TABLE(a) PARTITION BY cause))
SELECT * FROM b
UNION ALL SELECT * FROM b
UNION ALL SELECT 1 FROM a;
