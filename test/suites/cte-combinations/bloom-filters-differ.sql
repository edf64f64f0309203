-- Each copy of an inlined aggregate gets its own bloom filter.
WITH s AS (SELECT article_id, sum(units) u FROM purchase_items GROUP BY 1)
SELECT u FROM s JOIN articles USING (article_id) WHERE maker = 'a'
UNION ALL SELECT u FROM s JOIN articles USING (article_id) WHERE maker = 'b';
