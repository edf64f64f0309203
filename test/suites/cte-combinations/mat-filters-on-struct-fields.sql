-- Readers filter a materialized CTE on different struct fields.
WITH p AS MATERIALIZED (SELECT * FROM shoppers)
SELECT home.town FROM p WHERE home.postcode = 'a'
UNION ALL SELECT email FROM p WHERE home.town LIKE 'a%';
