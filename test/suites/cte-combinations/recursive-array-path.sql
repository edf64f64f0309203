-- A recursion collects a path in an array, and stops at cycles.
WITH RECURSIVE p(id, path) AS (SELECT aisle_id, array(caption) FROM aisles WHERE parent_id IS NULL
  UNION ALL SELECT a.aisle_id, concat(path, array(caption)) FROM aisles a JOIN p
  ON a.parent_id = p.id WHERE NOT array_contains(path, caption))
SELECT id, explode(path) FROM p;
