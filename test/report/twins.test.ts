import { explained } from '../support/shop.js';

const SPEND = 'SELECT shopper_id, sum(total) AS amount FROM purchases GROUP BY shopper_id';
const twins = (sql) => explained(sql).findings.filter(({ rule }) => rule === 'repeated-work');
const reading = (a, b) => `SELECT x.shopper_id FROM ${a} x JOIN shoppers s USING (shopper_id)
  WHERE amount > (SELECT avg(amount) FROM ${b})`;

test('two CTEs with one query give both places, and the size of the second run', () => {
  const other = 'select p.shopper_id as who, SUM(p.total) amount from purchases p group by 1';
  expect(twins(`WITH a AS (${SPEND}),\nb AS (${other})\n${reading('a', 'b')}`)).toMatchObject([
    {
      line: 1,
      places: [{ line: 1 }, { line: 2 }],
      bytes: 40 * 2 ** 30,
      message: 'a (line 1) and b (line 2) are the same query, and its aggregate runs 2 times',
    },
  ]);
});

test.each([
  ['two subqueries', reading(`(${SPEND})`, `(${SPEND})`)],
  ['a CTE and a subquery', `WITH a AS (${SPEND}) ${reading('a', `(${SPEND})`)}`],
  ['two views', `CREATE TEMP VIEW a AS ${SPEND}; CREATE TEMP VIEW b AS ${SPEND}; ${reading('a', 'b')}`],
  [
    'two chains of CTEs',
    `WITH a0 AS (${SPEND}), b0 AS (${SPEND}), a AS (SELECT *, rank() OVER (PARTITION BY amount ORDER BY shopper_id) r FROM a0),
      b AS (SELECT *, rank() OVER (PARTITION BY amount ORDER BY shopper_id) r FROM b0)
      SELECT r FROM a WHERE amount > 1 UNION ALL SELECT r FROM b WHERE r > 1 AND amount IS NULL`,
  ],
])('%s make one finding', (_, sql) => {
  expect(twins(sql)).toHaveLength(1);
});

test.each([
  ['reuse shares them', `SELECT * FROM (${SPEND}) a JOIN (${SPEND}) b USING (shopper_id)`],
  ['they differ', reading(`(${SPEND})`, `(${SPEND.replace('sum', 'max')})`)],
  ['one is never read', `WITH a AS (${SPEND}), b AS (${SPEND}) SELECT * FROM a`],
  ['it is one CTE', `WITH a AS (SELECT * FROM (${SPEND})) ${reading('a', 'a')}`],
  ['it is one view', `CREATE TEMP VIEW a AS SELECT * FROM (${SPEND}); ${reading('a', 'a')}`],
  [
    'they only scan',
    'SELECT * FROM (SELECT total FROM purchases) UNION ALL SELECT * FROM (SELECT total FROM purchases)',
  ],
  [
    'the table is small',
    `SELECT n FROM (SELECT town, count(*) n FROM outlets GROUP BY town) WHERE town > 'a'
      UNION ALL SELECT n FROM (SELECT town, count(*) n FROM outlets GROUP BY town)`,
  ],
])('there is none when %s', (_, sql) => {
  expect(twins(sql)).toEqual([]);
});
