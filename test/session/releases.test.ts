import { readFileSync } from 'node:fs';
import { Session } from '../../src/session/index.js';
import { PROFILES } from '../../src/support/releases/profile.js';
import { RUNTIMES } from '../../src/support/releases/vendors.js';
import { KNOWN_SETTINGS } from '../../src/support/settings/known.js';
import { run } from '../support/program.js';
import { explained, failure, shop } from '../support/shop.js';

const on = (version) => shop(Session.builder().spark(version));
const notesOf = (sql, version) => explained(sql, on(version)).assumptions.map(({ message }) => message);
const RECURSIVE = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT * FROM n';

describe('choosing a Spark', () => {
  test.each([
    ['3.5.2', '3.5'],
    ['3.5.6-amzn-2', '3.5'],
    ['Spark 4.0', '4.0'],
    ['Databricks 16.4 LTS', '3.5'],
    ['databricks-17.3.x-scala2.13', '4.0'],
    ['databricks-18.2', '4.1'],
    ['emr-7.13', '3.5'],
    ['emr-spark-8.0.0', '4.0'],
  ])('%s means %s', (name, version) => {
    expect(Session.builder().spark(name).build().conf.settings.spark.version).toBe(version);
  });

  test.each(['3.4', '4', '4.10', 'emr-70', 'glue-4.0', 'latest', ''])("'%s' gets the list of known ones", (name) => {
    expect(() => Session.builder().spark(name)).toThrow(/3\.5, 4\.0, 4\.1, .*databricks-16\.4/);
  });

  test('a setting wins over the default of the release, in either order, and RESET returns to that', () => {
    const key = 'spark.sql.ansi.enabled';
    expect(Session.builder().config(key, true).spark('3.5').build().conf.get(key)).toBe('true');
    const session = on('3.5');
    session.explain(`SET ${key}=true; RESET ${key}`);
    expect(session.conf.get(key)).toBe('false');
  });

  test("a vendor's name and a forecast are declared", () => {
    expect(notesOf('SELECT 1', '4.3')).toEqual([]);
    expect(notesOf('SELECT 1', 'emr-7.13')).toEqual([expect.stringMatching(/Apache Spark 3\.5, which emr-7\.13/)]);
    expect(notesOf('SELECT 1', '4.4')).toEqual([expect.stringContaining('forecast')]);
  });

  test('every default is that of a known setting, and every runtime is in the docs', () => {
    for (const [key, text] of PROFILES.flatMap(({ defaults }) => [...defaults]))
      expect(() => KNOWN_SETTINGS.get(key).parse(text)).not.toThrow();
    const page = readFileSync('docs/versions.md', 'utf8');
    expect(RUNTIMES.filter(({ name }) => !page.includes(`\`${name}\``))).toEqual([]);
  });
});

describe('SQL that a release lacks', () => {
  test.each([
    ['3.5', RECURSIVE, 'PARSE_SYNTAX_ERROR', '4.1'],
    ['databricks-16.4', RECURSIVE, 'PARSE_SYNTAX_ERROR', '4.1'],
    ['databricks-15.4', 'FROM outlets |> SELECT town', 'PARSE_SYNTAX_ERROR', '4.0'],
    ['emr-8.0', 'SELECT try_to_date(town) FROM outlets', 'UNRESOLVED_ROUTINE', '4.1'],
    ['4.1', 'SELECT to_base32(town) FROM outlets', 'UNRESOLVED_ROUTINE', '4.3'],
  ])('on %s, %s', (version, sql, condition, first) => {
    expect(failure(sql, on(version))).toMatchObject({ condition, message: expect.stringContaining(`is ${first}.`) });
  });

  test('a function that the release has and the table lacks is not called unknown', () => {
    expect(failure('SELECT to_base32(town) FROM outlets', on('4.3')).condition).toBe('NOT_IMPLEMENTED');
  });

  test("a later built-in leaves its name to the user's function", () => {
    const sql =
      "CREATE TEMPORARY FUNCTION quote(s STRING) RETURNS STRING RETURN s || '!'; SELECT quote(town) FROM outlets";
    expect(explained(sql, on('4.0')).explain).toContain('concat(');
  });

  test.each([
    ['databricks-17.3', RECURSIVE],
    ['databricks-16.4', 'CREATE FUNCTION twice(n INT) RETURNS INT RETURN n * 2; SELECT twice(1), nullifzero(2)'],
  ])('%s got it early: %s', (version, sql) => {
    expect(notesOf(sql, version)).toContainEqual(expect.stringContaining(`which ${version} is taken to have`));
  });

  test("QUALIFY plans everywhere, and is a model until it is Spark's own", () => {
    const sql = 'SELECT town FROM outlets QUALIFY rank() OVER (ORDER BY town) = 1';
    expect(notesOf(sql, '3.5')).toEqual([expect.stringContaining('Spark 3.5 lacks QUALIFY')]);
    expect(notesOf(sql, '4.2')).toEqual([]);
  });
});

describe('the report', () => {
  const rulesOf = (sql, version) => explained(sql, on(version)).findings.map(({ rule }) => rule);

  test('advises keeping MATERIALIZED only where it parses', () => {
    const report = (version) => run(['--spark', version, '--only', 'report', 'fixtures/materialized-cte.sql']).stdout;
    expect(report('4.4')).toContain('Keep it.');
    expect(report('4.4')).not.toMatch(/needs-newer-spark|has no MATERIALIZED/);
    expect(report('4.2')).not.toContain('Keep it');
    expect(report('4.2')).toMatch(/needs-newer-spark: Spark 4\.2 .*4\.4[\s\S]*On Spark 4\.2, write spend AS/);
  });

  test('warns of a random filter only where it is applied twice', () => {
    const sql = 'WITH c AS MATERIALIZED (SELECT * FROM refunds) SELECT * FROM c WHERE rand(1) < 0.5';
    expect(rulesOf(sql, '4.1')).toEqual(['filter-applied-twice', 'needs-newer-spark']);
    expect(rulesOf(sql, '4.4')).toEqual([]);
  });

  test('counts merged totals as one computation', () => {
    const sql = `WITH c AS (SELECT outlet_id, sum(total) AS t, avg(total) AS m FROM purchases GROUP BY 1)
      SELECT min(t) FROM c UNION ALL SELECT max(m) FROM c WHERE m < 9`;
    expect(['4.1', '4.2'].map((version) => explained(sql, on(version)).ctes[0].computed)).toEqual([2, 1]);
  });
});
