import { Chalk } from 'chalk';
import { reportSections } from '../../src/formats/report-text.js';
import { Session } from '../../src/session/index.js';
import { explained } from '../support/shop.js';

const GiB = 2 ** 30;
const rulesOf = (sql) => explained(sql).findings.map(({ rule }) => rule);
const text = (sql) => reportSections(explained(sql), new Chalk({ level: 0 })).join('\n');

describe('copies that read partitions', () => {
  const twice = (a, b) => `WITH d AS (SELECT click_day AS day, shopper_id, count(*) n FROM clicks GROUP BY 1, 2)
    SELECT * FROM d WHERE ${a} UNION ALL SELECT * FROM d WHERE ${b}`;

  test.each([
    ["day = '2025-01-01'", "day = '2025-01-02'", []],
    ["day < '2025-01-01'", "day >= '2025-01-01'", []],
    ["day IN ('2025-01-01', '2025-01-03')", "day = '2025-01-02' OR day > '2025-02-01'", []],
    ["day BETWEEN '2025-01-01' AND '2025-01-07'", "day BETWEEN '2025-01-08' AND '2025-01-14'", []],
    ['year(day) = 2024', 'year(day) <> 2024', []],
    ["day <= '2025-01-01'", "day >= '2025-01-01'", ['recomputed']],
    ["day IN ('2025-01-01', '2025-01-03')", "day > '2025-01-02'", ['recomputed']],
    ['shopper_id = 1', 'shopper_id = 2', ['recomputed']],
  ])('%s and %s', (a, b, rules) => {
    expect(rulesOf(twice(a, b))).toEqual(rules);
  });

  test('only the copies that overlap count', () => {
    const sql = `${twice("day = '2025-01-01'", "day = '2025-01-02'")} UNION ALL TABLE d`;
    expect(explained(sql).findings).toMatchObject([{ bytes: 500 * GiB, extraScans: 1 }]);
  });
});

const recomputing = (from) => `WITH a AS (SELECT k, count(*) n FROM ${from} GROUP BY k)
  SELECT * FROM a WHERE k < 5 UNION ALL SELECT * FROM a WHERE k > 1`;

test('work on small inputs is no finding, and the threshold says what is small', () => {
  const sql = recomputing('(SELECT aisle_id AS k FROM articles)');
  expect(rulesOf(sql)).toEqual([]);
  expect(rulesOf(`SET spark.sql.autoBroadcastJoinThreshold=-1; ${sql}`)).toEqual([]);
  expect(rulesOf(`SET spark.sql.autoBroadcastJoinThreshold=1m; ${sql}`)).toEqual(['recomputed']);
  expect(rulesOf(recomputing('VALUES 1, 2, 3 AS t(k)'))).toEqual([]);
});

test.each([
  ['reference_data.clinics', []],
  ['sales.postcode_lookup', []],
  ['sales.references', ['recomputed']],
])('with no size, a name may say that a table is small: %s', (table, rules) => {
  const { findings } = explained(recomputing(table), Session.builder().infer().build());
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

test('a stated size outweighs the name', () => {
  const table =
    "CREATE TABLE big_lookup (k INT) USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '2000000000')";
  expect(rulesOf(`${table}; ${recomputing('big_lookup')}`)).toEqual(['recomputed']);
});

test.each([
  ["agent['os'], agent['browser'], device.make, device.model, device.size", []],
  ["agent['os'], agent['user_id']", ['single-partition']],
  ['device.make, device.serial_number', ['single-partition']],
])('the parts of one column count as one key, and are told by their own names: %s', (keys, rules) => {
  const sql = `CREATE TABLE hits (agent MAP<STRING, STRING>,
      device STRUCT<make STRING, model STRING, size INT, serial_number STRING>) USING parquet;
    SELECT n / sum(n) OVER () FROM (SELECT count(*) n FROM hits GROUP BY ${keys})`;
  expect(rulesOf(sql)).toEqual(rules);
});

test.each([
  ['product_name', []],
  ['eventName, shop_name', []],
  ['customer_name', ['single-partition']],
  ['username', ['single-partition']],
])('a share of the total by %s', (keys, rules) => {
  const sql = `SELECT count(*) / sum(count(*)) OVER () FROM sales GROUP BY ${keys}`;
  expect(explained(sql, Session.builder().infer().build()).findings.map(({ rule }) => rule)).toEqual(rules);
});

test('a CTE that repeats only because its reader does leaves the finding to that one', () => {
  const { findings } = explained(`WITH a AS (SELECT shopper_id k, sum(total) t FROM purchases GROUP BY 1),
    b AS (SELECT * FROM a) SELECT * FROM b WHERE k < 5 UNION ALL SELECT * FROM b WHERE k > 1`);
  expect(findings).toMatchObject([{ cte: 'b', message: 'its aggregate runs 2 times, in a' }]);
});

test.each([
  ['several readers', 'UNION ALL SELECT state, t FROM a WHERE t < 0', ['a']],
  ['one reader', '', ['b']],
])('a roll-up of the few rows of a CTE with %s makes one finding between them', (_, more, ctes) => {
  const { findings } =
    explained(`WITH a AS (SELECT state, year(placed_at) y, sum(total) t FROM purchases GROUP BY 1, 2),
    b AS (SELECT state, sum(t) t FROM a GROUP BY 1)
    SELECT * FROM b WHERE state < 'k' UNION ALL SELECT * FROM b WHERE state > 'c' ${more}`);
  expect(findings.map(({ cte }) => cte)).toEqual(ctes);
});

test('a top-N that reads a large table again is a finding, though its window gets few rows', () => {
  const sql = `WITH x AS (SELECT rank() OVER (PARTITION BY state ORDER BY total) n FROM purchases)
    SELECT * FROM x WHERE n <= 3 UNION ALL SELECT * FROM x WHERE n > 3`;
  expect(explained(sql).findings).toMatchObject([{ rule: 'recomputed', bytes: 40 * GiB }]);
});

test('one join over shared shuffles is a finding only where it is known to be large', () => {
  const sql = `WITH j AS (SELECT shopper_id, total, tier FROM purchases JOIN shoppers USING (shopper_id))
    TABLE j UNION ALL TABLE j`;
  const guessed = Session.builder().infer().build();
  expect([rulesOf(sql), explained(sql, guessed).findings]).toEqual([['recomputed'], []]);
});

test('with no sizes, an aggregate in the stage of that join makes no finding of it, and a window does', () => {
  const rules = (list) =>
    explained(
      `WITH j AS (SELECT ${list} FROM purchases p JOIN shoppers s USING (shopper_id)) TABLE j UNION ALL TABLE j`,
      Session.builder().infer().build(),
    ).findings.map(({ rule }) => rule);
  expect(rules('DISTINCT shopper_id, p.total, s.tier')).toEqual([]);
  expect(rules('s.tier, rank() OVER (PARTITION BY shopper_id ORDER BY p.total)')).toEqual(['recomputed']);
});

test('findings are listed by their size', () => {
  const numbered = (table) => `SELECT row_number() OVER (ORDER BY shopper_id) FROM ${table}`;
  const { findings } = explained(['refunds', 'clicks', 'purchases'].map(numbered).join(' UNION ALL\n'));
  expect(findings.map(({ line, bytes }) => [line, bytes / GiB])).toEqual([
    [2, 500],
    [3, 40],
    [1, 2],
  ]);
});

test('the text never breaks a line within the SQL to paste', () => {
  const call = "from_json(action, 'a INT, b INT, c INT, d INT, e INT, f INT, g INT, h INT, i INT, k INT')";
  expect(text(`SELECT j FROM (SELECT ${call} AS j FROM clicks) WHERE j.a = 1`)).toContain(
    `LATERAL VIEW explode(array(${call})) once AS computed`,
  );
});

test('a cache that is hit is named, and so is one that is missed', () => {
  const cache = (item) => `CACHE TABLE c AS SELECT shopper_id, ${item} AS x FROM purchases; TABLE c UNION ALL TABLE c`;
  expect(text(cache('total'))).toContain('The cache of c is hit 2 times');
  expect(explained(cache('rand()')).caches).toBeUndefined();
  expect(text(cache('rand()'))).toContain('does not use the cache of c');
});

describe.each(['delta', 'iceberg'])('a MERGE on %s', (format) => {
  const merge = (on, more = '') => `CREATE TABLE t (id BIGINT, day DATE) USING ${format} PARTITIONED BY (day);
    MERGE INTO t USING (SELECT * FROM t WHERE day = '2025-05-05') s ON t.id = s.id ${on}
    WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * ${more}`;

  test('prunes its target by a constant in ON', () => {
    expect(text(merge("AND t.day > '2025-01-01'"))).toMatch(/The MERGE prunes t: .*day > 2025-01-01/);
  });

  test('does not without one, whatever its source reads', () => {
    expect(explained(merge('')).mergeTarget).toMatchObject({
      pruned: false,
      message: expect.stringContaining('range of day'),
    });
  });

  test('does not when it also changes the rows with no match', () => {
    const sql = merge("AND t.day > '2025-01-01'", 'WHEN NOT MATCHED BY SOURCE THEN DELETE');
    expect(explained(sql).mergeTarget).toMatchObject({ pruned: false, message: expect.stringContaining('BY SOURCE') });
  });
});

describe('unused', () => {
  const messages = (sql) => explained(sql).findings.map(({ cte, message }) => `${cte}: ${message}`);

  test('is told once for a chain of CTEs', () => {
    expect(messages('WITH a AS (SELECT 1), b AS (TABLE a), c AS (TABLE b) SELECT 2')).toEqual([
      'c: nothing reads it, and so b and a never run either',
    ]);
  });

  test('names a table that is read in its place', () => {
    expect(messages('WITH outlets AS (SELECT 1) SELECT * FROM default.outlets')).toEqual([
      'outlets: nothing reads it, while the statement reads the table default.outlets',
    ]);
  });

  test('is not told again to the readers of a view', () => {
    expect(messages('CREATE VIEW v AS WITH a AS (SELECT 1) SELECT 2 AS n; TABLE v')).toEqual([]);
  });
});
