// What the report says of Iceberg's plans. The plans themselves are in test/cases/tables.
import { readFileSync } from 'node:fs';
import { Session } from '../../src/session/index.js';
import { explained, failure } from '../support/shop.js';

const schema = readFileSync('test/iceberg/schema.sql', 'utf8');

function lake(builder = Session.builder()) {
  const session = builder.build();
  expect(session.loadSchema(schema)).toEqual([]);
  return session;
}

const kinds = ({ causes }) => causes.map(({ kind }) => kind);
const LATEST = 'SELECT id, max(line) AS line FROM fixes GROUP BY id';
const merge = (source) =>
  `MERGE INTO trips t USING ${source} s ON t.id = s.id WHEN MATCHED THEN UPDATE SET line = s.line`;

describe('a copy-on-write MERGE', () => {
  test.each([
    ['a subquery', merge(`(${LATEST})`), 's'],
    ['a CTE', `WITH latest AS (${LATEST}) ${merge('latest')}`, 'latest'],
  ])('computes %s twice', (_, sql, name) => {
    const { ctes, findings, scans } = explained(sql, lake());
    expect(ctes).toMatchObject([{ name, reason: 'row-level-write', computed: 2, reads: 2 }]);
    expect(kinds(ctes[0])).toEqual(['copy-on-write']);
    expect(findings).toMatchObject([{ rule: 'recomputed', cte: name }]);
    expect(scans).toEqual({ 'spark_catalog.default.fixes': 2, 'spark_catalog.default.trips': 2 });
  });

  test('ignores MATERIALIZED', () => {
    const { findings } = explained(`WITH latest AS MATERIALIZED (${LATEST}) ${merge('latest')}`, lake());
    expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['recomputed', 'option-ignored']));
  });

  test.each([
    ['merge-on-read', "ALTER TABLE trips SET TBLPROPERTIES ('write.merge.mode' = 'merge-on-read');", ''],
    ['no search', 'SET spark.sql.optimizer.runtime.rowLevelOperationGroupFilter.enabled = false;', ''],
    ['NOT MATCHED BY SOURCE', '', ' WHEN NOT MATCHED BY SOURCE THEN DELETE'],
  ])('computes its source once with %s', (_, setup, clause) => {
    const { findings, scans } = explained(`${setup} WITH latest AS (${LATEST}) ${merge('latest')}${clause}`, lake());
    expect(findings).toEqual([]);
    expect(scans).toEqual({ 'spark_catalog.default.fixes': 1, 'spark_catalog.default.trips': 1 });
  });
});

describe('causes', () => {
  const twice = (first, second) =>
    explained(
      `WITH n AS (SELECT day, count(*) AS n FROM trips GROUP BY day)
       SELECT * FROM n WHERE ${first} UNION ALL SELECT * FROM n WHERE ${second}`,
      lake(),
    ).ctes[0];
  const [AFTER, BEFORE] = ["day > '2024-01-01'", "day < '2025-01-01'"];

  test('name a partition filter that only the scan shows', () => {
    expect(twice(AFTER, BEFORE).causes).toMatchObject([
      { kind: 'different-filters', message: expect.stringContaining("day > '2024-01-01'") },
    ]);
  });

  test('name the order of filters, by which Iceberg tells scans apart', () => {
    expect(twice(`${AFTER} AND ${BEFORE}`, `${AFTER} AND ${BEFORE}`).computed).toBe(1);
    expect(twice(`${AFTER} AND ${BEFORE}`, `${BEFORE} AND ${AFTER}`).causes).toMatchObject([
      { message: expect.stringContaining('in another order') },
    ]);
  });
});

test.each([
  ['SELECT count(*) FROM trips', {}, 'counted from its metadata'],
  ['SELECT max(line) FROM trips', { 'spark_catalog.default.trips': 1 }, 'if every file has column statistics'],
  ['SELECT * FROM default.trips.files', { 'spark_catalog.default.trips.files': 1 }, 'is not known'],
])('%s declares what it assumes', (sql, scans, assumption) => {
  const result = explained(sql, lake());
  expect(result.scans).toEqual(scans);
  expect(JSON.stringify(result.assumptions)).toContain(assumption);
});

test('a DELETE of whole partitions scans nothing', () => {
  const { explain, scans } = explained("DELETE FROM taps WHERE at < '2024-01-02'", lake());
  expect(explain).toContain('DeleteFromTable spark_catalog.default.taps, [at < 1704153600000000]');
  expect(scans).toEqual({});
  expect(explained("DELETE FROM taps WHERE at < '2024-01-02 12:00:00'", lake()).explain).toContain('ReplaceData');
});

test('two branches are different data', () => {
  const counted = (name) => `SELECT line, count(*) FROM default.trips.branch_${name} GROUP BY line`;
  const scans = (first, second) => explained(`${counted(first)} UNION ALL ${counted(second)}`, lake()).scans;
  expect(scans('audit', 'audit')).toEqual({ 'spark_catalog.default.trips': 1 });
  expect(scans('audit', 'staging')).toEqual({ 'spark_catalog.default.trips': 2 });
});

test('a transform of a column that the table lacks is refused', () => {
  const sql = 'CREATE TABLE t (at TIMESTAMP) USING iceberg PARTITIONED BY (days(att))';
  expect(failure(sql, lake())).toMatchObject({ condition: 'COLUMN_NOT_DEFINED_IN_TABLE' });
});

describe('when tables are guessed', () => {
  const guessing = () => Session.builder().infer(true).build();

  test('a metadata table of a known table has its own columns', () => {
    const { explain } = explained(`${schema} SELECT * FROM default.trips.history, elsewhere`, guessing());
    expect(explain).toMatch(/BatchScan spark_catalog.default.trips.history\[made_current_at/);
  });

  test('a name of four parts is a part of an Iceberg table', () => {
    const { explain } = explained('SELECT max(committed_at) FROM lake.rail.trips.snapshots', guessing());
    expect(explain).toContain('BatchScan lake.rail.trips.snapshots[committed_at');
  });
});

test('a write follows the partition field that replaced another', () => {
  const sql = 'ALTER TABLE trips REPLACE PARTITION FIELD day WITH months(day) AS month; INSERT INTO trips TABLE trips';
  expect(explained(sql, lake()).explain).toMatch(
    /hashpartitioning\(static_invoke\(\S+DateToMonthsFunction.invoke\(day#\d+\)\), 200/,
  );
});

test.each([
  ['INSERT INTO default.trips.snapshots TABLE default.trips.snapshots', 'UNSUPPORTED_FEATURE.TABLE_OPERATION'],
  ['DELETE FROM default.trips.tag_audit WHERE id = 1', 'UNSUPPORTED_FEATURE.TABLE_OPERATION'],
  ["SELECT * FROM table_changes('trips', 1)", 'NOT_IMPLEMENTED'],
  ['WITH RECURSIVE r(n) AS (SELECT 1) DELETE FROM trips WHERE id IN (TABLE r)', 'NOT_IMPLEMENTED'],
])('%s is refused', (sql, condition) => {
  expect(failure(sql, lake())).toMatchObject({ condition });
});

test('each copy of a source keeps the shared CTE of a view to itself', () => {
  const view = `WITH m AS MATERIALIZED (${LATEST}) SELECT a.* FROM m a JOIN m b ON a.id = b.line`;
  const { explain } = explained(`CREATE TEMP VIEW v AS ${view}; ${merge('v')}`, lake());
  // Spark marks an operator that reads a column which nothing gives it.
  expect(explain).not.toMatch(/!\w/);
});

test('SCHEMA EVOLUTION writes the columns that only the source has', () => {
  const sql = 'MERGE WITH SCHEMA EVOLUTION INTO fixes t USING trips s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *';
  expect(explained(sql, lake()).explain.replace(/#\d+L?/g, '')).toContain(
    'MergeRowsExec[__row_operation, id, line, note, day, _file]',
  );
});
