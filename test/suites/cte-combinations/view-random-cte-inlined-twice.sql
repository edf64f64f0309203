-- An inlined CTE copies a view's WITH clause to two readers.
CREATE TEMP VIEW v AS WITH a AS (SELECT cause, rand() r FROM refunds)
SELECT * FROM a
UNION ALL SELECT * FROM a;
WITH w AS NOT MATERIALIZED (SELECT * FROM v)
SELECT r FROM w WHERE cause = 'a'
UNION ALL SELECT r FROM w;
