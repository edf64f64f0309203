-- EXCEPT takes a filtered copy of a CTE from the CTE.
WITH a AS (SELECT shopper_id, total FROM purchases WHERE state = 'a')
SELECT * FROM a
EXCEPT SELECT * FROM a WHERE total > 1;
