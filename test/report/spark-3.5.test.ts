import { readFileSync } from 'node:fs';
import { Session } from '../../src/session/index.js';

const shopSchema = readFileSync('fixtures/schema.sql', 'utf8');

function explain(sql, spark = '3.5') {
  const session = Session.builder().spark(spark).build();
  session.loadSchema(shopSchema);
  return session.explain(sql).at(-1);
}

const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const assumed = ({ assumptions }) => assumptions.map(({ message }) => message).join('\n');

const DRAWN = `WITH drawn AS (SELECT purchase_id, rand() AS draw FROM purchases)
  SELECT * FROM drawn WHERE draw < 0.1 UNION ALL SELECT * FROM drawn WHERE draw > 0.9`;

describe('a random CTE that is read twice', () => {
  test('is inlined under an INSERT, where no option helps', () => {
    const result = explain(`INSERT INTO review_queue ${DRAWN}`);
    expect(result.ctes[0]).toMatchObject({ decision: 'inlined', reason: 'command', computed: 2 });
    expect(rulesOf(result)).toEqual(['inconsistent-rows']);
    expect(result.ctes[0].whatIf).toMatchObject({
      recommended: false,
      workaround: expect.stringMatching(/^CREATE TABLE drawn_staged /),
    });
  });

  test.each([
    ['on 4.0', `INSERT INTO review_queue ${DRAWN}`, '4.0'],
    ['in a query', DRAWN, '3.5'],
    ['in a view under an INSERT', `CREATE TEMP VIEW v AS ${DRAWN}; INSERT INTO review_queue SELECT * FROM v`, '3.5'],
    ['in a view under CREATE TABLE', `CREATE TEMP VIEW v AS ${DRAWN}; CREATE TABLE t AS SELECT * FROM v`, '3.5'],
    ['under CREATE TABLE on 4.0', `CREATE TABLE t USING parquet AS ${DRAWN}`, '4.0'],
  ])('is kept %s', (_where, sql, spark) => {
    const result = explain(sql, spark);
    expect(result.ctes[0]).toMatchObject({ decision: 'materialized', computed: 1 });
    expect(rulesOf(result)).toEqual([]);
  });

  test('is warned of under CREATE TABLE … AS', () => {
    expect(explain(`CREATE TABLE t USING parquet AS ${DRAWN}`).findings).toMatchObject([
      { rule: 'inconsistent-rows', cte: 'drawn', message: expect.stringMatching(/Spark 3\.5 inlines it/) },
    ]);
  });

  test('cannot run if it reads an outer query', () => {
    const result = explain(`SELECT * FROM outlets o WHERE EXISTS (
      WITH d AS (SELECT rand() AS r FROM purchases WHERE outlet_id = o.outlet_id) SELECT 1 FROM d, d e WHERE d.r < e.r)`);
    expect(rulesOf(result)).toEqual(['spark-fails', 'nested-loop-join']);
  });
});

test('a repeated CTE of a write is sent to a cache that has no WITH', () => {
  const { ctes } = explain(`INSERT INTO shopper_spend
    WITH s AS (SELECT shopper_id, sum(total) AS t FROM purchases GROUP BY 1)
    SELECT * FROM s WHERE shopper_id < 5 UNION ALL SELECT * FROM s`);
  expect(ctes[0].whatIf.script.before).toMatch(
    /^CREATE TEMPORARY VIEW s_cached AS\nSELECT .*;\nCACHE TABLE s_cached;$/,
  );
});

describe('SQL that came later', () => {
  const LATER = [
    'SELECT outlet_id::string FROM outlets',
    'FROM outlets |> SELECT town',
    'SELECT zeroifnull(outlet_id) FROM outlets',
    'SELECT (SELECT total FROM purchases WHERE outlet_id = o.outlet_id) FROM outlets o',
    'SELECT * FROM outlets o WHERE EXISTS (SELECT 1 FROM purchases WHERE outlet_id = o.outlet_id LIMIT 1)',
    'SELECT town, count(*) FROM outlets GROUP BY town HAVING count(*) > 1 ORDER BY count(*)',
  ];

  test.each(LATER)('%s names the release that has it', (sql) => {
    expect(explain(sql).error.message).toMatch(/^Spark 3\.5 lacks .* The first release that has it is 4\.0\.$/);
  });

  test.each(LATER)('%s is modelled under a Databricks name', (sql) => {
    const result = explain(sql, 'databricks-16.4');
    expect(result.error).toBeUndefined();
    expect(assumed(result)).toMatch(/databricks-16\.4 is taken to have/);
  });

  test('a correlated subquery in a join condition is said to fail when it runs', () => {
    const sql = 'SELECT * FROM outlets o JOIN aisles ON town IN (SELECT state FROM purchases WHERE total = aisle_id)';
    expect(assumed(explain(sql))).toMatch(/fails when it runs/);
    expect(assumed(explain(sql, '4.0'))).not.toMatch(/fails when it runs/);
  });

  test('a later setting is named, and changes nothing', () => {
    const sql = 'SELECT nullif(outlet_id + 1, 2) FROM outlets';
    const result = explain(`SET spark.sql.alwaysInlineCommonExpr = false; ${sql}`);
    expect(result.explain).toBe(explain(sql).explain);
    expect(assumed(result)).toMatch(/lacks the setting spark\.sql\.alwaysInlineCommonExpr/);
  });
});

test('deeply nested BETWEEN is refused, where spelling it out would never end', () => {
  const nested = Array.from({ length: 60 }).reduce((inner) => `(${inner} BETWEEN false AND true)`, 'is_holiday');
  expect(explain(`SELECT ${nested} FROM trading_days`).error.condition).toMatch(/^LIMIT_EXCEEDED/);
});

test('a table that states no format is a Hive table, but not on Databricks', () => {
  const sql = 'CREATE TABLE plain (a INT); SELECT * FROM plain';
  expect(explain(sql).explain).toContain('Scan hive');
  expect(explain(sql, 'databricks-16.4').explain).not.toContain('Scan hive');
});

test('count_if inside nullif, which crashes later releases, is planned', () => {
  const sql = 'SELECT town FROM outlets GROUP BY town HAVING nullif(count(*), count_if(outlet_id > 1)) > 0';
  expect(explain(sql).error).toBeUndefined();
  expect(explain(sql, '4.1').error.condition).toBe('SPARK_INTERNAL_ERROR');
});
