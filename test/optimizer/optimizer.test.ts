// What the recorded cases in test/rules cannot show: settings, assumptions and limits.
import { explained, failure } from '../support/shop.js';

const OPTIMIZER = 'org.apache.spark.sql.catalyst.optimizer';
const excluding = (rules, sql) => explained(`SET spark.sql.optimizer.excludedRules = ${rules}; ${sql}`);
const assumed = (result) => result.assumptions.map(({ message }) => message).join('\n');
const range = (count) => Array.from({ length: count }, (_, index) => index);

describe('excluded rules', () => {
  const SUM = 'SELECT upper(lower(town)) AS x, 1 - 2 AS y FROM outlets';

  test('each rule in the list is skipped', () => {
    const result = excluding(`${OPTIMIZER}.ConstantFolding, ${OPTIMIZER}.SimplifyCaseConversionExpressions`, SUM);
    expect(result.explain).toMatch(/upper\(lower\(town#\d+\)\) AS x#\d+, \(1 - 2\) AS y/);
    expect(assumed(result)).toBe('');
  });

  test('a short name has no effect, as in Spark, and the full one is suggested', () => {
    const result = excluding('ConstantFolding', SUM);
    expect(result.explain).toContain('-1 AS y');
    expect(assumed(result)).toContain(`${OPTIMIZER}.ConstantFolding`);
  });

  test('without InlineCTE, the report says that each CTE is kept, and counts its work', () => {
    const result = excluding(
      `${OPTIMIZER}.InlineCTE`,
      `WITH c AS NOT MATERIALIZED (SELECT town, count(*) AS n FROM outlets GROUP BY town), idle AS (SELECT 1)
       SELECT town FROM c WHERE town = 'a' UNION ALL SELECT town FROM c WHERE n > 1`,
    );
    expect(result.ctes).toMatchObject([
      { name: 'c', decision: 'materialized', reason: 'rule-excluded', references: 2, computed: 1, reads: 1 },
      { name: 'idle', decision: 'unused', computed: 0 },
    ]);
    expect(result.findings.map(({ rule, cte }) => `${rule} ${cte}`)).toEqual([
      'needs-newer-spark c',
      'option-ignored c',
      'unused idle',
    ]);
    expect(result.assumptions).toEqual([]);
  });

  test('a rule that planning needs still runs', () => {
    const result = excluding(`${OPTIMIZER}.ReplaceDistinctWithAggregate`, 'SELECT DISTINCT town FROM outlets');
    expect(result.explain).toContain('HashAggregate');
    expect(assumed(result)).toContain('ReplaceDistinctWithAggregate still runs');
  });
});

test('a batch stops after the most rounds allowed', () => {
  const sql =
    'SELECT NOT (outlet_id = 1 OR (outlet_id = 2 AND (outlet_id = 3 OR (town = country AND town > country)))) AS x FROM outlets';
  expect(explained(sql).explain).toMatch(/town#\d+ <= country/);
  expect(explained(`SET spark.sql.optimizer.maxIterations = 1; ${sql}`).explain).toMatch(/town#\d+ > country/);
});

describe('values that are out of reach', () => {
  test('a huge constant stays unfolded, and the user is told', () => {
    const result = explained("SELECT repeat('x', 1000000000 + 1000000000) AS x");
    expect(result.explain).toContain('repeat(x, 2000000000)');
    expect(assumed(result)).toContain('left uncomputed');
  });

  test('a random column of an inline table needs no assumption until it is filtered', () => {
    const random = 'SELECT rand() AS r FROM VALUES (1), (2)';
    expect(assumed(explained(random))).toBe('');
    const filtered = explained(`SELECT * FROM (${random}) WHERE r > 0.5`);
    expect(filtered.explain).toMatch(/LocalTableScan \[r#\d+\]/);
    expect(assumed(filtered)).toContain('keep every row');
  });
});

describe('growth', () => {
  test('a filter on a column that doubles fifty times is a coded error', () => {
    const steps = range(50).map((index) => `c${index + 1} AS (SELECT x + x AS x FROM c${index})`);
    const sql = `WITH c0 AS (SELECT outlet_id AS x FROM outlets), ${steps.join(', ')} SELECT * FROM c50 WHERE x > 1`;
    expect(failure(sql).condition).toBe('LIMIT_EXCEEDED.EXPRESSION_SIZE');
  });

  test('so is NULLIF nested forty deep in a branch', () => {
    const nested = range(40).reduce((inner, index) => `nullif(${inner}, ${index})`, 'outlet_id');
    expect(failure(`SELECT IF(town > '', ${nested}, 0) AS x FROM outlets`).condition).toBe(
      'LIMIT_EXCEEDED.EXPRESSION_SIZE',
    );
  });

  test('so is a function that repeats its argument, nested forty deep', () => {
    const nested = range(40).reduce((inner) => `right(${inner}, 5)`, 'town');
    expect(failure(`SELECT ${nested} AS x FROM outlets`).condition).toBe('LIMIT_EXCEEDED.EXPRESSION_SIZE');
  });

  test('a constant that doubles fifty times folds', () => {
    const steps = range(50).map((index) => `c${index + 1} AS (SELECT x + x AS x FROM c${index})`);
    const { explain } = explained(`WITH c0 AS (SELECT 1L AS x), ${steps.join(', ')} SELECT * FROM c50`);
    expect(explain).toContain(`[${2 ** 50} AS x#`);
  });

  test('a constraint over forty renamed columns survives without its 2^40 spellings', () => {
    const columns = (prefix) => range(40).map((index) => `${prefix}${index}`);
    const test = (prefix) =>
      columns(prefix)
        .map((name) => `${name} = 1`)
        .join(' OR ');
    const renames = range(40).map((index) => `c${index} AS d${index}`);
    const { explain } = explained(`
      CREATE TABLE wide (${columns('c').map((name) => `${name} INT`)}) USING parquet;
      SELECT * FROM (SELECT ${renames} FROM wide WHERE ${test('c')} LIMIT 5) WHERE ${test('d')}`);
    expect(explain.match(/\) Filter /g)).toHaveLength(1);
  });
});
