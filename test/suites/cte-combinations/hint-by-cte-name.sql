-- Hints name a CTE, in another CTE and in the main query.
WITH a AS (SELECT * FROM refunds),
b AS (SELECT /*+ MERGE(a) */ a.cause FROM a JOIN outlets ON refund_id = outlet_id)
SELECT /*+ BROADCAST(a) */ * FROM b JOIN a USING (cause);
