-- A WITH inside a recursion is read by both anchor and step.
WITH RECURSIVE r(n) AS (WITH s AS (SELECT aisle_id FROM aisles) SELECT * FROM s
  UNION ALL SELECT n + 1 FROM r, s WHERE n = aisle_id)
SELECT * FROM r;
