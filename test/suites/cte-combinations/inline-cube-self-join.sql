-- A CUBE with a DISTINCT aggregate is joined with itself.
WITH a AS (SELECT cause, count(DISTINCT shopper_id) x FROM refunds GROUP BY CUBE (cause, refunded_on))
SELECT * FROM a JOIN a b USING (cause);
