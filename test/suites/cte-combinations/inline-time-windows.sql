-- Neighbouring time windows of one CTE are compared.
WITH a AS (SELECT window(placed_at, '1 hour') w, count(*) n FROM purchases GROUP BY 1)
SELECT x.n - y.n FROM a x JOIN a y ON x.w.start = y.w.end;
