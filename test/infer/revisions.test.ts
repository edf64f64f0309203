import { Session } from '../../src/session/index.js';

const results = (sql) => Session.builder().infer().build().explain(sql);
const errors = (sql) => results(sql).flatMap(({ error }) => (error ? [error.condition] : []));
const last = (sql) => results(sql).at(-1);
const assumed = (sql) =>
  last(sql)
    .assumptions.map(({ message }) => message)
    .join('\n');

describe('a statement that some catalog makes valid gets a plan', () => {
  test.each([
    // Types
    "INSERT INTO r SELECT '2024-02-01' AS d, '7' AS n_count, count(*) AS c FROM t",
    'INSERT INTO r SELECT upper(a) AS user_id, lower(b) AS ship_date, a IS NULL AS unit_price FROM t',
    'SELECT boolean(coalesce(is_vegan, 0)) FROM t',
    "SELECT coalesce(to_json(c), '{}'), to_json(m, map('a', 'b')) FROM t",
    'SELECT legs[array_size(legs) - 1].stop FROM t',
    'SELECT doc:pages::ARRAY<STRING> FROM (SELECT read_scan(blob) AS doc FROM t)',
    'SELECT percentile(d, array(0.5), l) FROM t',
    "SELECT * FROM t PIVOT (sum(v) FOR s IN ((1, 'a'), (2, 'b')))",
    'SELECT 1 FROM t WHERE b = 1.0 AND (a, b) NOT IN ((2, 3.0))',
    'SELECT a_date, b_id, is_c FROM t UNION SELECT 1, current_date(), 2 UNION SELECT x + 1, y, z FROM u',
    'SELECT m.k, m[other], size(m) FROM t',
    'SELECT a.x, explode(a) FROM t',
    'SELECT m.k, map_keys(m) FROM t',
    "SELECT s['k'], s.j, s.* FROM t",
    'SELECT k, v FROM (SELECT explode(m) FROM t) x(k, v)',
    'SELECT key, value FROM t LATERAL VIEW explode(m) x',
    'SELECT key, value FROM (SELECT explode(m) FROM t)',
    "SELECT 1 FROM t WHERE (flag = 1 OR flag = 'Y') AND flag + 1 > other",
    'SELECT CASE WHEN is_x = 1 THEN end_date - 1 ELSE start_date END, datediff(end_date, d - 3) FROM t',
    "SELECT a || b, size(a), concat_ws(',', c), c[0] FROM t",
    "SELECT unix_timestamp(dt, 'yyyyMMdd'), dt - 1, dt > 20200101 FROM t",
    'SELECT * FROM t LATERAL VIEW inline(filter(route, s -> s.wait > 0)) x AS e1, e2',
    'CREATE TABLE k (d DATE, n INT, s STRUCT<a: INT>) USING parquet; INSERT INTO k SELECT note, coalesce(a, b), c FROM t',
    'CREATE TABLE k (d DATE, b BOOLEAN) USING parquet; INSERT INTO k SELECT * FROM t WHERE flag',
    "MERGE INTO t USING s ON t.k = s.k WHEN MATCHED THEN UPDATE SET load_date = upper(s.x), n_id = '2024-01-01'",
    "SELECT DISTINCT m, m['k'] FROM t",
    "CREATE TABLE k (a DATE, b DATE) USING parquet; INSERT INTO k SELECT coalesce(x, '2020-01-01'), y FROM t",
    'CREATE FUNCTION f() RETURNS TABLE (a INT, c ARRAY<INT>) RETURN SELECT * FROM t; SELECT * FROM f()',
    // Owners
    "MERGE INTO t USING s ON t.k = s.k WHEN MATCHED AND op = 'D' THEN DELETE WHEN MATCHED THEN UPDATE SET *",
    'SELECT 1 FROM a JOIN b ON a.k = b.k AND EXISTS (SELECT 1 FROM c WHERE x < y AND a.j = z) WHERE b.x = b.y',
    'SELECT * FROM x JOIN y ON x1 = y1 OR y2 IN (SELECT z1 FROM z WHERE z1 = y1)',
    'SELECT a FROM t GROUP BY a HAVING EXISTS (SELECT 1 FROM u WHERE c = sum(b))',
    'SELECT sum(x) AS total FROM t GROUP BY total',
    'SELECT a.*, b.k AS v FROM a JOIN b ON a.i = b.i WHERE v > 0 ORDER BY v',
    'CREATE TABLE c AS SELECT a.*, b.k AS v FROM a JOIN b ON a.i = b.i WHERE v > 0',
    'CREATE VIEW c AS SELECT * FROM a, b; SELECT x FROM c',
    '(SELECT a FROM t LIMIT 1) ORDER BY b',
    'SELECT *, _metadata.file_name FROM parquet.`/in/scans`',
    'SELECT _metadata.file_name FROM (SELECT * FROM t)',
    'SELECT * EXCEPT (a), 1 AS a FROM t UNION ALL SELECT * FROM u',
    // Widths
    'SELECT * FROM t ORDER BY 7',
    'SELECT greatest(*) FROM t',
    'SELECT i FROM (a CROSS JOIN b) AS x (i, j, k)',
    'INSERT INTO r SELECT * FROM a JOIN b ON a.k = b.j',
    'INSERT INTO r SELECT a.x, b.x, a.x FROM a, b',
    'CREATE TABLE k (a INT, b INT, c INT) USING parquet; INSERT INTO k SELECT * FROM t, u',
    'CREATE TABLE c AS SELECT *, 1 AS one FROM t; INSERT INTO c SELECT a, b, c FROM u; SELECT * FROM c UNION SELECT 1, 2',
    'SELECT * FROM a UNION SELECT * FROM b UNION SELECT * FROM c UNION SELECT * FROM d UNION SELECT * FROM e UNION SELECT 1, 2, 3',
    'SELECT * FROM a JOIN b USING (k) UNION ALL SELECT * FROM c WHERE x AND y AND z AND w',
    'CREATE EXTERNAL TABLE e PARTITIONED BY (y INT) STORED AS avro; SELECT x FROM e',
    'CREATE TABLE t ($columns $constraints); INSERT INTO t SELECT 1, 2',
    "CREATE TABLE IDENTIFIER(:db || '.t') ($columns $keys); INSERT INTO IDENTIFIER(:db || '.t') SELECT 1, 2",
    // Functions
    'SELECT k, f(x), g(y) FROM t GROUP BY k',
    'SELECT k FROM t GROUP BY k HAVING f(x) > 1',
    'SELECT count(*), f(x) FROM t',
    'SELECT f(x) OVER (PARTITION BY k), g(DISTINCT y) IS NULL FROM t GROUP BY x, k',
    'SELECT transform(a, v -> f(v)) FROM t',
    'SELECT 1 FROM a LEFT JOIN b ON f(a.x, b.y)',
    'SELECT p, q.r FROM t LATERAL VIEW f(x) v AS p, q',
    'SELECT f(x) AS (p, q) FROM t',
    "CREATE TEMPORARY FUNCTION f AS 'a.B'; SELECT f(x)['k'], f(y).z FROM t",
    'SELECT * FROM t PIVOT (f(v) FOR p IN (1, 2))',
    // Earlier statements
    'CREATE TABLE c AS SELECT * FROM t; ALTER TABLE c DROP COLUMN z; ALTER TABLE c RENAME COLUMN a TO b; SELECT b FROM c',
    'CREATE TABLE c CLUSTERED BY (k) INTO 4 BUCKETS AS SELECT * FROM t; SELECT * FROM c',
    'CREATE TABLE c AS SELECT struct(*) AS s FROM t; SELECT s.q FROM c',
    'CREATE TABLE m AS SELECT dish, r.chef FROM r; SELECT chef.name, explode(dish) FROM m',
    'CREATE TABLE m AS SELECT max(x) AS x FROM r; CREATE TABLE n AS SELECT x FROM m; SELECT x[0] FROM n',
    'CREATE TABLE m USING parquet AS SELECT user_id FROM r; INSERT INTO m VALUES (current_date())',
    'CREATE TABLE m AS SELECT x FROM r WHERE size(x) > 0; SELECT map_keys(x) FROM m',
    'CACHE TABLE c AS SELECT x FROM r; SELECT x.y FROM c',
    'CREATE TEMP VIEW v AS SELECT f(x) AS y FROM r; SELECT y.z FROM v; SELECT y[0] FROM v',
  ])('%s', (sql) => {
    expect(errors(sql)).toEqual([]);
    expect(last(sql).explain).toContain('Physical Plan');
  });
});

describe('an error that no catalog could cure remains', () => {
  test.each([
    ['SELECT k, x FROM t GROUP BY k', 'MISSING_AGGREGATION'],
    ['SELECT explode(upper(x)) FROM t', 'DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE'],
    ['SELECT x[0] FROM t WHERE x', 'INVALID_EXTRACT_BASE_FIELD_TYPE|DATATYPE_MISMATCH'],
    ["SELECT array(struct('a', m['a']), struct('b', m['b'])) FROM t", 'DATATYPE_MISMATCH.DATA_DIFF_TYPES'],
    ['SELECT a, b FROM t UNION SELECT a FROM u', 'NUM_COLUMNS_MISMATCH'],
    ['SELECT k FROM a JOIN b ON a.k = b.k', 'AMBIGUOUS_REFERENCE'],
    ['SELECT y FROM (SELECT x FROM t)', 'UNRESOLVED_COLUMN'],
    ['CREATE TABLE c AS SELECT * FROM a JOIN b ON a.k = b.k', 'COLUMN_ALREADY_EXISTS'],
    ['CREATE TABLE m AS SELECT upper(x) AS x FROM r; SELECT x.y FROM m', 'INVALID_EXTRACT_BASE_FIELD_TYPE'],
    ['CREATE TABLE m AS SELECT *, count(*) OVER () AS n FROM r; SELECT explode(n) FROM m', 'DATATYPE_MISMATCH'],
    ['CREATE TABLE k (d DATE) USING parquet; INSERT INTO k SELECT upper(x) FROM t', 'INCOMPATIBLE_DATA_FOR_TABLE'],
    ["SELECT CAST('x' AS INT) FROM t", 'CAST_INVALID_INPUT'],
  ])('%s', (sql, condition) => {
    expect(errors(sql)).toEqual([expect.stringMatching(`^(${condition})`)]);
  });

  test('and is reported in place of an earlier one that a guess caused', () => {
    const { error } = last('SELECT k FROM (SELECT boolean(coalesce(is_vegan, 0)) AS b FROM t)');
    expect(error.condition).toMatch(/^UNRESOLVED_COLUMN/);
  });
});

describe('a revised guess', () => {
  test('leaves no trace of the attempts that failed', () => {
    const sql = 'SELECT boolean(coalesce(is_vegan, 0)), rand() FROM t';
    const declared = Session.builder().build().explain(`CREATE TABLE t (is_vegan INT) USING parquet; ${sql}`);
    expect(last(sql).explain).toBe(declared[0].explain);
  });

  test.each([
    [
      'SELECT k, f(x) FROM t GROUP BY k',
      /f\(\) is unknown, and is taken for an aggregate function/,
      /ObjectHashAggregate/,
    ],
    [
      'SELECT 1 FROM a LEFT JOIN b ON f(a.x, b.y)',
      /f\(\) is unknown, and is taken for a deterministic JVM/,
      /LeftOuter, f\(/,
    ],
    ['SELECT p FROM t LATERAL VIEW f(x) v AS p', /taken for a generator/, /Generate f\(/],
    [
      "CREATE TEMPORARY FUNCTION f AS 'a.SumUDAF'; SELECT f(x) FROM t",
      /known only by its class.*aggregate/,
      /partial_f/,
    ],
    ['CREATE TABLE m AS SELECT x FROM r; SELECT x.y FROM m', /types in m are not known/, /x:struct<y:string>/],
  ])('is declared: %s', (sql, assumption, plan) => {
    expect(assumed(sql)).toMatch(assumption);
    expect(last(sql).explain).toMatch(plan);
  });
});
