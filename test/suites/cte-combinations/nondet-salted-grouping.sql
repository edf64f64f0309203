-- A CTE groups by a random salt.
WITH p AS (SELECT int(rand() * 8) AS salt, count(*) AS n FROM refunds GROUP BY 1)
SELECT * FROM p WHERE n = (SELECT max(n) FROM p);
