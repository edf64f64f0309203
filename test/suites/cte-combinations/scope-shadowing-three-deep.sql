-- Nested WITH clauses redefine names while reading the outer ones.
WITH a AS (SELECT 1 AS x),
b AS (WITH a AS (SELECT x + 1 AS x FROM a) SELECT * FROM a)
SELECT * FROM (WITH b AS (SELECT * FROM b UNION ALL SELECT * FROM a) SELECT *
  FROM b);
