// The HTML file and the data in it. test/browser tries the page itself.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { accepted, JOINED, project, RECOMPUTED, SHARED } from '../cli/project.js';
import { run } from '../support/program.js';

const TWICE = `WITH spend AS (SELECT customer, sum(total) AS t FROM orders GROUP BY customer)
SELECT t FROM spend WHERE customer > 5 UNION ALL SELECT avg(t) FROM spend`;

const dataOf = (html) => JSON.parse(/id="data">(.*?)<\/script>/.exec(html)[1]);
const unpacked = ({ packed }) => JSON.parse(gunzipSync(Buffer.from(packed, 'base64')));
const html = (files, ...args) => run(['--format', 'html', ...args], { cwd: project(files).root });

test('the same input gives the same file, with the notices of the libraries in it', () => {
  const [first, second] = [1, 2].map(() => run(['--format', 'html', 'fixtures/recomputed-cte.sql']));
  expect(first).toEqual({ status: 0, stdout: second.stdout, stderr: '' });
  for (const library of ['preact', '@dagrejs/dagre', 'd3-zoom', 'highlight.js', 'lowlight']) {
    expect(first.stdout).toContain(`# ${library}\n`);
    expect(readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8')).toContain(`# ${library}\n`);
  }
});

test('a failure is in the page and on standard error, and the exit status is as ever', () => {
  const { status, stdout, stderr } = html({ 'sql/a.sql': 'SELECT nope FROM orders', 'sql/b.sql': JOINED }, 'sql');
  expect(status).toBe(2);
  expect(unpacked(dataOf(stdout).statements[0]).failures).toEqual([stderr]);
  expect(html({ 'sql/a.sql': TWICE }, 'sql', '--fail-on', 'recomputed').status).toBe(1);
});

test('a statement holds its own lines, and no other part of its file', () => {
  const { stdout } = html({ 'a.py': `token = "hush"\nspark.sql("""\n${JOINED}\n""")\nprint(token)\n` }, 'a.py');
  expect(unpacked(dataOf(stdout).statements[0]).drawing.sources).toEqual([
    { file: 'a.py', excerpts: [{ firstLine: 3, lines: [JOINED] }] },
  ]);
});

test('nor the code between it and a view that it reads', () => {
  const lines = [`spark.sql("CREATE TEMP VIEW v AS ${JOINED}")`, 'token = "hush"', 'spark.sql("SELECT * FROM v")'];
  const { statements } = dataOf(html({ 'a.py': lines.join('\n') }, 'a.py').stdout);
  expect(unpacked(statements[1]).drawing.sources[0].excerpts).toEqual([
    { firstLine: 1, lines: [lines[0]] },
    { firstLine: 3, lines: [lines[2]] },
  ]);
});

test('--only summary leaves out all SQL and plans', () => {
  const { remarks, statements } = dataOf(html({ 'sql/a.sql': TWICE }, 'sql', '--only', 'summary').stdout);
  expect(remarks).toMatchObject([{ label: 'recomputed', subject: 'spend' }]);
  expect(statements.map(({ packed }) => packed)).toEqual([undefined]);
});

test('check --update shows the plan that it replaced', () => {
  const { write, check } = accepted({ 'sql/a.sql': `${JOINED};\n${SHARED}` });
  write('sql/a.sql', `${JOINED};\n${RECOMPUTED}`);
  const { statements } = dataOf(check('--update', '--format', 'html').stdout);
  const scans = ({ operators }) => operators.filter(({ table }) => table).length;
  expect(statements).toMatchObject([{ title: 'sql/a.sql:3', state: 'updated' }]);
  const { before, drawing } = unpacked(statements[0]);
  expect([scans(before), scans(drawing.plan)]).toEqual([1, 3]);
});

test('an adaptive plan, which shows no reuse, is compared with its like', () => {
  const settings = { 'spark.sql.adaptive.enabled': 'true' };
  const { write, check } = project({ 'sql/a.sql': SHARED }, { settings });
  check('--update');
  write('sql/a.sql', SHARED.replace('100', '200'));
  const { before, after } = unpacked(dataOf(check('--format', 'html').stdout).statements[0]);
  expect(after.operators).toHaveLength(before.operators.length);
});
