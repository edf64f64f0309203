-- A CTE with a lambda is joined with itself.
WITH a AS (SELECT transform(labels, x -> upper(x)) l, aisle_id FROM articles)
SELECT /*+ MERGE(x) */ * FROM a x JOIN a y USING (aisle_id);
