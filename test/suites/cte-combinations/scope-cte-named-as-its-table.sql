-- A CTE has the name of the table that it reads.
WITH refunds AS (SELECT * FROM refunds WHERE paid_back > 0)
SELECT * FROM refunds a JOIN default.refunds b USING (refund_id);
