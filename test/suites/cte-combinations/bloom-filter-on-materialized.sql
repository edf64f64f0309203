-- A materialized aggregate is joined with a filtered lookup twice.
WITH s AS MATERIALIZED (SELECT article_id, sum(units) u FROM purchase_items
  GROUP BY 1),
a AS (SELECT * FROM articles WHERE maker = 'a')
SELECT u FROM s JOIN a USING (article_id)
UNION ALL SELECT u FROM s JOIN a ON u = aisle_id;
