import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { sarifText } from '../../src/formats/sarif/log.js';
import { FINDING_RULES } from '../../src/report/result.js';
import { accepted, JOINED, project } from '../cli/project.js';
import { run } from '../support/program.js';

// It is written for draft 4, and uses nothing that later drafts changed.
const { $schema: _draft, id: _id, ...rules } = schema;
const validate = new Ajv({ strict: false, unicodeRegExp: false, validateFormats: false }).compile(rules);
const SPEND = `-- Large spenders.
  WITH spend AS (SELECT customer, sum(total) AS amount FROM orders GROUP BY customer)
SELECT * FROM spend JOIN customers USING (customer) WHERE amount > (SELECT avg(amount) FROM spend)`;

/** The one run of a log, which must fit the schema and have what GitHub requires. */
function runOf(text) {
  const log = JSON.parse(text);
  expect(validate(log) ? [] : validate.errors).toEqual([]);
  const [{ tool, results }] = log.runs;
  const some = { text: expect.stringMatching(/^.{10,1000}$/) };
  for (const rule of tool.driver.rules)
    expect(rule).toMatchObject({ shortDescription: some, fullDescription: some, help: some });
  for (const { ruleId, ruleIndex, locations, partialFingerprints } of results.slice(0, 100)) {
    expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
    expect(Object.keys(locations[0].physicalLocation.region)).toEqual([
      'startLine',
      'startColumn',
      'endLine',
      'endColumn',
    ]);
    expect(partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]+:\d/);
  }
  return log.runs[0];
}

const logOf = (files, ...args) =>
  runOf(run(['--format', 'sarif', ...args, 'sql'], { cwd: project(files).root }).stdout);
const placeOf = ({ locations }) => locations[0].physicalLocation;
const hashOf = ({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash;

test('a finding is a result with its place, size and cause', () => {
  const { tool, results } = logOf({ 'sql/a b#.sql': SPEND, 'sql/c.sql': JOINED });
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining([...FINDING_RULES]));
  expect(results).toMatchObject([{ ruleId: 'recomputed', level: 'warning', properties: { bytes: 40_000_000_000 } }]);
  expect(results[0].message.text).toMatch(/^spend: .* Not shared: /);
  expect(placeOf(results[0])).toEqual({
    artifactLocation: { uri: 'sql/a%20b%23.sql' },
    region: { startLine: 2, startColumn: 3, endLine: 2, endColumn: 86 },
  });
});

test('--fail-on makes it an error', () => {
  expect(logOf({ 'sql/a.sql': SPEND }, '--fail-on', 'recomputed').results).toMatchObject([{ level: 'error' }]);
});

test('a clean run has no result, and declares its guesses', () => {
  const { results, invocations } = runOf(run(['--no-config', '--format', 'sarif', '-e', 'SELECT a FROM t']).stdout);
  expect(results).toEqual([]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^assumption: /);
});

test('a failure is a result at its columns, and its text is no link or placeholder', () => {
  const [result] = logOf({ 'sql/a.sql': 'SELECT `[a](1){0}`' }).results;
  expect([result.ruleId, placeOf(result).region]).toMatchObject(['cannot-plan', { startColumn: 8, endColumn: 19 }]);
  expect(result.message.text).toContain('\\[a\\](1){{0}}');
});

test('text that has no file is still a valid result', () => {
  const { results } = runOf(run(['--format', 'sarif', '-e', SPEND], { cwd: project({}).root }).stdout);
  expect(placeOf(results[0]).artifactLocation.uri).toBe('%3Cexecute%3E');
});

test('work that is written twice has its other place', () => {
  const query = '(SELECT customer, sum(total) AS amount FROM orders GROUP BY customer)';
  const sql = `SELECT * FROM ${query} JOIN customers USING (customer)\nWHERE amount > (SELECT avg(amount) FROM ${query})`;
  expect(logOf({ 'sql/a.sql': sql }).results).toMatchObject([
    { ruleId: 'repeated-work', relatedLocations: [{ physicalLocation: { region: { startLine: 2 } } }] },
  ]);
});

test("a notebook's cell is named, since its lines are not the file's", () => {
  const cells = ['x = 1', `%%sql\n${SPEND}`].map((source) => ({ cell_type: 'code', source }));
  const [result] = logOf({ 'sql/n.ipynb': { nbformat: 4, metadata: {}, cells } }).results;
  expect([placeOf(result).region.startLine, result.message.text]).toEqual([
    1,
    expect.stringMatching(/^cell 2, line 3: /),
  ]);
});

test("paths start at the repository's root", () => {
  const { root } = project({ 'sql/a.sql': SPEND });
  mkdirSync(join(root, '.git'));
  const { results } = runOf(run(['--format', 'sarif', 'a.sql'], { cwd: join(root, 'sql') }).stdout);
  expect(placeOf(results[0]).artifactLocation.uri).toBe('sql/a.sql');
});

test("the fingerprint is that of GitHub's upload action, and outlasts a move of the line", () => {
  const moved = `SELECT 1;\n\n${SPEND}`.replaceAll('\n', '\r\n');
  expect(logOf({ 'sql/a.sql': SPEND, 'sql/b.sql': moved }).results.map(hashOf)).toEqual([
    '2a8bca4daa8df8b4:1',
    '2a8bca4daa8df8b4:1',
  ]);
});

test("the results past GitHub's limit are left out, with a warning", () => {
  const alert = { rule: 'unused', level: 'note', file: 'a.sql', line: 1, message: 'a' };
  const [{ results, invocations }] = JSON.parse(sarifText(Array(25_002).fill(alert), [])).runs;
  expect(results).toHaveLength(25_000);
  expect(invocations[0].toolExecutionNotifications).toMatchObject([
    { message: { text: expect.stringContaining('2 results') } },
  ]);
});

test('check gives a result for each change, and only what fails it is an error', () => {
  const names = ['worse', 'other', 'broken', 'same'];
  const { root, write, check } = accepted({
    ...Object.fromEntries(names.map((name) => [`sql/${name}.sql`, `${JOINED} WHERE name = '${name}'`])),
    'sql/gone.sql': 'SELECT 1',
  });
  write('sql/worse.sql', `${JOINED} WHERE name = 'worse' ORDER BY total`);
  write('sql/other.sql', `${JOINED} WHERE name = 'another'`);
  write('sql/broken.sql', 'SELEC');
  write('sql/new.sql', SPEND);
  rmSync(join(root, 'sql/gone.sql'));
  const { status, stdout } = check('--format', 'sarif', '--regressions-only', '--fail-on', 'recomputed');
  expect(status).toBe(2);
  expect(
    runOf(stdout).results.map((result) => `${result.level} ${result.ruleId} ${placeOf(result).artifactLocation.uri}`),
  ).toEqual([
    'error cannot-plan sql/broken.sql',
    'error more-work sql/worse.sql',
    'error recomputed sql/new.sql',
    'note plan-differs sql/other.sql',
    'note golden-missing sql/new.sql',
    'note golden-obsolete golden/sql/gone.sql.plan',
  ]);
});
