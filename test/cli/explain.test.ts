import { readFileSync } from 'node:fs';
import { folderWith } from '../support/folder.js';
import { jsonLines, run } from '../support/program.js';

const SCHEMA = ['--schema', 'fixtures/schema.sql'];
const EXAMPLE = 'fixtures/recomputed-cte.sql';

test('a file, standard input and -e give the same plan', () => {
  const sql = readFileSync(EXAMPLE, 'utf8');
  const fromFile = run(['--only', 'plan', EXAMPLE]);
  expect(fromFile).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^== Physical Plan ==\n\*\(5\) Project/),
    stderr: '',
  });
  expect(run(['--only', 'plan'], { input: sql })).toEqual(fromFile);
  expect(run(['--only', 'plan', '-'], { input: sql })).toEqual(fromFile);
  expect(run(['--only', 'plan', `--execute=${sql}`])).toEqual(fromFile);
});

test('the manual shows the report as it is', () => {
  const { stdout } = run(['--only', 'report', EXAMPLE]);
  expect(readFileSync('docs/report.md', 'utf8')).toContain(stdout);
});

test('bad SQL gets its condition, its place, a caret and status 2', () => {
  expect(run([...SCHEMA, '-e', 'SELECT 1,\n\ttotl FROM purchases'])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(
      /^<execute>:2:2: error\[UNRESOLVED_COLUMN.WITH_SUGGESTION\]: .*`total`\?\n 2 \| \ttotl FROM purchases\n {3}\| \t\^{4}\n$/,
    ),
  });
});

test('a file does not reach the next, and its failure does not stop it', () => {
  const cwd = folderWith({
    'a.sql': 'SET spark.sql.shuffle.partitions=3; CREATE TEMP VIEW v AS SELECT 1; SELECT (',
    'b.sql': 'SELECT * FROM v',
    'c.sql': 'SELECT DISTINCT id % 2 FROM range(9)',
    'schema.sql': '',
  });
  const { status, stdout } = run(['--format', 'json', '--schema', 'schema.sql', '.', 'missing.sql'], { cwd });
  const results = jsonLines(stdout);
  expect(status).toBe(2);
  expect(results.map(({ file, error }) => [file, error?.condition])).toEqual([
    ['a.sql', undefined],
    ['a.sql', 'PARSE_SYNTAX_ERROR'],
    ['b.sql', 'TABLE_OR_VIEW_NOT_FOUND'],
    ['c.sql', undefined],
    ['missing.sql', 'PATH_NOT_FOUND'],
  ]);
  expect(results[3].explain).toContain(', 200)');
});

test('an unreadable schema stops everything, with a line of JSON', () => {
  const { status, stdout } = run(['--format', 'json', '--schema', 'missing.sql', EXAMPLE]);
  expect([status, jsonLines(stdout)]).toMatchObject([
    2,
    [{ file: 'missing.sql', error: { condition: 'PATH_NOT_FOUND' } }],
  ]);
});

test('a USE in one schema file does not reach the next, but the last holds for the queries', () => {
  const cwd = folderWith({
    'ddl/a.sql': 'USE sales; CREATE TABLE orders (id INT) USING parquet',
    'ddl/b.sql': 'CREATE TABLE days (id INT) USING parquet',
  });
  const { stdout } = run(['--format', 'json', '-s', 'ddl', '-e', 'SELECT * FROM orders JOIN default.days USING (id)'], {
    cwd,
  });
  expect(jsonLines(stdout)[0].scans).toEqual({ 'spark_catalog.default.days': 1, 'spark_catalog.sales.orders': 1 });
});

test('--fail-on exits 1 for the findings that it names', () => {
  expect(run(['--fail-on', 'unused,recomputed', EXAMPLE])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${EXAMPLE}:9: finding[recomputed]: spend`),
  });
  expect(run(['--fail-on', 'unused', EXAMPLE]).status).toBe(0);
});

test('--trace names the rules that changed the plan, and excludedRules stops one', () => {
  const rules = (...args) =>
    run([...SCHEMA, '--trace', '-e', 'SELECT 1 + 1 FROM aisles', ...args]).stdout.match(/^--- \w+/gm);
  expect(rules()).toContain('--- ConstantFolding');
  expect(
    rules('-c', 'spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.ConstantFolding'),
  ).not.toContain('--- ConstantFolding');
});

test('--only plan keeps assumptions off standard output, but still tells them', () => {
  const { stdout, stderr } = run(['--only', 'plan', '-e', 'SELECT a FROM guessed']);
  expect(stdout).not.toContain('No schema');
  expect(stderr).toMatch(/^note: No schema for guessed/);
});

test("a tab or line break in a literal is raw in Spark's text, and spelled out beside the report", () => {
  const sql = ['-e', "SELECT 'a\\tb\\nc' AS x"];
  expect(run(['--only', 'plan', ...sql]).stdout).toContain('[a\tb\nc AS x#');
  expect(jsonLines(run(['--format', 'json', '--mode', 'formatted', ...sql]).stdout)[0].explain).toContain(
    '[a\tb\nc AS x#',
  );
  expect(run(sql).stdout).toContain('[a\\tb\\nc AS x#');
});

test('a pipe gets no colour, even when it is forced for other programs', () => {
  expect(run([EXAMPLE], { env: { FORCE_COLOR: '1' } }).stdout).not.toContain('\u001b');
});

test('--extension loads a module that imports the library, and names one that fails', () => {
  const rejected = run([
    ...SCHEMA,
    '--extension',
    'examples/require-partition-filter.mjs',
    '-e',
    'SELECT * FROM clicks',
  ]);
  expect(rejected).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(':1:15: error[PARTITION_FILTER_REQUIRED]'),
  });
  const cwd = folderWith({ 'broken.mjs': 'export default (extensions) => extensions.injectNothing();' });
  expect(run(['--extension', 'broken.mjs', '-e', 'SELECT 1'], { cwd }).stderr).toMatch(
    /^error\[EXTENSION_FAILED\]: The extension broken.mjs failed/,
  );
});

test('options may stand before a subcommand', () => {
  expect(run([...SCHEMA, 'schema']).stdout).toContain('CREATE TABLE purchases');
});

test.each([
  [['--size', 'orders=big'], /size of orders/],
  [['--conf', 'no-value'], /NAME=VALUE/],
  [['--conf', 'spark.sql.ansi.enabled=maybe'], /true or false/],
  [['--now', '2026-02-30'], /clock/],
  [['--fail-on', 'recomputd'], /Did you mean `recomputed`/],
  [['--update'], /belong to `cte-explain check`/],
  [['--mode', 'fancy'], /simple, extended/],
])('%j is bad usage', (args, message) => {
  expect(run([...args, EXAMPLE])).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('a folder with no SQL is an error, but an empty file is not', () => {
  const cwd = folderWith({ 'notes/readme.txt': '', 'empty.sql': '-- nothing yet\n' });
  expect(run(['notes'], { cwd }).status).toBe(2);
  expect(run(['empty.sql'], { cwd })).toEqual({ status: 0, stdout: '', stderr: '' });
});
