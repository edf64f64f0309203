import { Session } from '../../src/session/index.js';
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

test.each([
  ['code', 'valid_from', 'label', 0],
  ['item_id', 'effectiveTime DESC', 'label', 0],
  ['item_id', 'coalesce(business_end_date, current_date)', 'label', 0],
  ['item_id', 'version', 'shop_id', 1],
  ['item_id', 'updated_at', 'label', 1],
  ['label', 'price, lineid', 'code', 0],
  ['label', 'price, prepaid', 'code', 1],
])('names tell of keys: by %s, in the order of %s, reading %s', (partition, order, read, count) => {
  const { findings } = explained(
    `WITH c AS (SELECT ${read} AS x, row_number() OVER (PARTITION BY ${partition} ORDER BY ${order}) n FROM items)
    SELECT x FROM c WHERE n = 1 UNION ALL SELECT x FROM c WHERE n > 1`,
    Session.builder().infer().build(),
  );
  expect(findings.filter(({ rule }) => rule === 'inconsistent-rows')).toHaveLength(count);
});

test('a version from another table than the partition makes no history', () => {
  const { findings } = explained(
    `WITH c AS (SELECT h.label, row_number() OVER (PARTITION BY s.code ORDER BY h.valid_from) n
      FROM shops s JOIN holidays h ON h.town = s.town)
    SELECT label FROM c WHERE n = 1 UNION ALL SELECT label FROM c WHERE n > 1`,
    Session.builder().infer().build(),
  );
  expect(findings.map(({ rule }) => rule)).toContain('inconsistent-rows');
});

test('rows that differ only in an earlier numbering of their ties are alike', () => {
  const inner = 'SELECT shopper_id, total, row_number() OVER (PARTITION BY shopper_id ORDER BY total) m FROM purchases';
  const outer = `SELECT shopper_id, m, row_number() OVER (PARTITION BY shopper_id ORDER BY total DESC) n FROM (${inner})`;
  expect(alarms(outer, 'SELECT m FROM c WHERE n = 1 UNION ALL SELECT m FROM c WHERE n > 1')).toEqual([]);
});

test('the finding goes to the view whose readers differ, and not to the CTE inside it', () => {
  const { findings } = explained(
    `CREATE TEMP VIEW c AS WITH inside AS (${numbered('ORDER BY total')}) SELECT * FROM inside; ${SPLIT}`,
  );
  expect(findings.filter(({ rule }) => rule === 'inconsistent-rows')).toMatchObject([{ view: 'c' }]);
});
