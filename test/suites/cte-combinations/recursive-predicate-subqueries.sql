-- Both the anchor and the step hold a subquery test.
WITH RECURSIVE r(id) AS (SELECT aisle_id FROM aisles WHERE parent_id IN (SELECT aisle_id
  FROM articles) UNION ALL SELECT aisle_id FROM r JOIN aisles ON parent_id = id
  WHERE EXISTS (SELECT 1 FROM articles x WHERE x.aisle_id = aisles.aisle_id))
SELECT * FROM r;
