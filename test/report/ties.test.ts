import { explained } from '../support/shop.js';

const SPLIT = 'SELECT shopper_id FROM c WHERE n <= 10 UNION ALL SELECT shopper_id FROM c WHERE n > 10';
const numbered = (window, from = 'purchases', call = 'row_number()') =>
  `SELECT shopper_id, ${call} OVER (${window}) AS n FROM ${from}`;
const alarms = (body, readers = SPLIT) =>
  explained(`WITH c AS (${body}) ${readers}`).findings.filter(({ rule }) => rule === 'inconsistent-rows');
const PICKED = 'SELECT n FROM c WHERE shopper_id > 5 UNION ALL SELECT n FROM c';

test.each([
  ['row_number()', numbered('PARTITION BY outlet_id ORDER BY total'), SPLIT],
  ['ntile()', numbered('ORDER BY total', 'purchases', 'ntile(20)'), SPLIT],
  ['first()', 'SELECT shopper_id, first(total) AS n FROM purchases GROUP BY shopper_id', PICKED],
  ['last()', 'SELECT shopper_id, last(total) AS n FROM purchases GROUP BY shopper_id', PICKED],
  ['any_value()', 'SELECT shopper_id, any_value(total) AS n FROM purchases GROUP BY shopper_id', PICKED],
  ['first_value()', numbered('PARTITION BY shopper_id ORDER BY total', 'purchases', 'first_value(outlet_id)'), PICKED],
])('%s picks rows for each reader', (call, body, readers) => {
  expect(alarms(body, readers)).toMatchObject([{ cte: 'c', message: expect.stringContaining(`${call} at line 1`) }]);
});

test.each([
  ['rank gives ties one number', numbered('ORDER BY total', 'purchases', 'rank()'), SPLIT],
  ['an identifier breaks ties', numbered('PARTITION BY outlet_id ORDER BY total, purchase_id'), SPLIT],
  ['only the keys are read', numbered('PARTITION BY shopper_id ORDER BY total'), SPLIT],
  [
    'the keys are those of a GROUP BY',
    numbered('ORDER BY t', '(SELECT total AS t, max(shopper_id) AS shopper_id FROM purchases GROUP BY total)'),
    SPLIT,
  ],
  [
    'one reader only counts',
    numbered('PARTITION BY outlet_id ORDER BY total'),
    'SELECT shopper_id FROM c WHERE n = 1 UNION ALL SELECT count(*) FROM c WHERE n > 1',
  ],
  ['one reader computes it', numbered('ORDER BY total'), 'SELECT n FROM c UNION ALL SELECT shopper_id FROM c'],
  ['the group fixes the value', 'SELECT shopper_id, first(shopper_id + 1) AS n FROM purchases GROUP BY 1', PICKED],
  [
    'Spark added the first()',
    'SELECT shopper_id, count(DISTINCT total) + count(DISTINCT outlet_id) + sum(total) AS n FROM purchases GROUP BY 1',
    PICKED,
  ],
])('no alarm when %s', (_, body, readers) => {
  expect(alarms(body, readers)).toEqual([]);
});

test('the finding goes to the view whose readers differ, and not to the CTE inside it', () => {
  const { findings } = explained(
    `CREATE TEMP VIEW c AS WITH inside AS (${numbered('ORDER BY total')}) SELECT * FROM inside; ${SPLIT}`,
  );
  expect(findings.filter(({ rule }) => rule === 'inconsistent-rows')).toMatchObject([{ view: 'c' }]);
});
