-- A view over a recursion is joined with itself.
CREATE TEMP VIEW tree AS WITH RECURSIVE r(id, lvl) AS (SELECT aisle_id, 0 FROM aisles
  UNION ALL SELECT aisle_id, lvl + 1 FROM aisles JOIN r ON parent_id = id)
SELECT * FROM r;
SELECT * FROM tree a JOIN tree b USING (id);
