-- The anchor of a recursion is known to be empty.
WITH RECURSIVE r(n) AS (SELECT aisle_id FROM aisles WHERE false UNION ALL SELECT n + 1
  FROM r WHERE n < 5)
SELECT * FROM r;
