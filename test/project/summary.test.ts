import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { folderWith } from '../support/folder.js';
import { run } from '../support/program.js';

const twice = (table) => `WITH t AS (SELECT k, count(*) n, max(v) m FROM ${table} GROUP BY k)
  SELECT k FROM t WHERE n > 5 UNION ALL SELECT k FROM t WHERE m IS NULL`;
const notebook = (...cells) => ({
  metadata: {},
  cells: cells.map((source) => ({ cell_type: 'code', metadata: {}, source: `%%sql\n${source}` })),
});
const validate = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync('docs/result.schema.json', 'utf8')),
);

function summaryOf(files, ...args) {
  const { stdout } = run(['--only', 'summary', '--format', 'json', ...args, '.'], { cwd: folderWith(files) });
  const line = JSON.parse(stdout);
  expect([validate(line), validate.errors]).toEqual([true, null]);
  return line.summary;
}

test('findings rank by the harm, then by what is read again', () => {
  const { findings } = summaryOf(
    {
      'a.sql': 'WITH idle AS (SELECT 1) SELECT 2',
      'b.sql': twice('small'),
      'c.sql': twice('unsized'),
      'd.sql': twice('large'),
      'e.sql': 'WITH t AS NOT MATERIALIZED (SELECT k, rand() r FROM small) TABLE t UNION ALL TABLE t',
    },
    ...['--size', 'small=16MB', '--size', 'large=2TB'],
  );
  expect(findings.map(({ file, rule, bytes }) => [file, rule, bytes])).toEqual([
    ['e.sql', 'inconsistent-rows', undefined],
    ['d.sql', 'recomputed', 2 ** 41],
    ['c.sql', 'recomputed', undefined],
    ['b.sql', 'recomputed', 2 ** 24],
    ['e.sql', 'needs-newer-spark', undefined],
    ['a.sql', 'unused', undefined],
  ]);
});

test("a view's CTE is one finding, at its own place, with the work of all its readers", () => {
  const files = {
    'a.sql': 'TABLE v',
    'b.ipynb': notebook('SELECT 1', `CREATE VIEW v AS\n${twice('large')}`, 'TABLE v'),
  };
  expect(summaryOf(files, '--size', 'large=1GB').findings).toMatchObject([
    { file: 'b.ipynb', cell: 2, line: 3, statements: 2, bytes: 2 * 2 ** 30 },
  ]);
});

test('failures are grouped by cause, the largest group first, with the cure', () => {
  const files = { 'schema.sql': '', 'a.sql': 'SELECT (;\nTABLE x;\nTABLE y', 'b.sql': 'TABLE z; SELECT 1' };
  expect(summaryOf(files, '-s', 'schema.sql')).toMatchObject({
    ...{ files: 2, statements: 5, planned: 1, failed: 4 },
    failures: [
      { condition: 'TABLE_OR_VIEW_NOT_FOUND', statements: 3, files: 2, cure: '--infer', file: 'a.sql', line: 2 },
      { condition: 'PARSE_SYNTAX_ERROR', statements: 1 },
    ],
  });
});

describe('SQL that was not read', () => {
  const FILES = {
    '.gitignore': 'old/\n',
    'a.sql': 'SELECT 1',
    'job.py': 'def load(path):\n    spark.sql(open(path).read())\n',
    'old/b.sql': 'SELECT 2',
    'plain.py': 'print(1)',
    'shop/dbt_project.yml': 'name: shop',
  };

  test('is named in the summary', () => {
    const { files, skipped } = summaryOf(FILES);
    expect(files).toBe(1);
    expect(skipped).toMatchObject([
      { file: 'job.py', line: 2 },
      { file: 'old', reason: expect.stringContaining('ignored by git') },
      { file: 'shop', reason: expect.stringContaining('dbt compile') },
    ]);
  });

  test('is named on standard error where there is no summary', () => {
    const { stdout, stderr } = run(['--format', 'json', '.'], { cwd: folderWith(FILES) });
    expect(stdout.trim().split('\n')).toHaveLength(1);
    expect(stderr.match(/^note: Skipped \S+/gm)).toHaveLength(3);
  });
});

test('the text ends with the summary, which fits a screen however much there is to say', () => {
  const many = Array.from({ length: 30 }, (_, n) => [`q${n}.sql`, `${twice(`t${n}`)}; SELECT (; SELECT f${n}`]);
  const cwd = folderWith(Object.fromEntries(many));
  const { stdout } = run(['--only', 'summary', '.'], { cwd });
  expect(stdout).toMatch(/^== Summary ==\n30 files, 90 statements: 30 planned, 60 failed\./);
  expect(stdout.split('\n').length).toBeLessThan(36);
  expect(run(['.'], { cwd }).stdout.endsWith(`\n${stdout}`)).toBe(true);
  expect(run(['q1.sql'], { cwd }).stdout).not.toContain('Summary');
});

test('what the config file excludes is skipped, unless it is named outright', () => {
  const files = { 'cte-explain.config.json': { exclude: ['trino/'] }, 'a.sql': 'SELECT 1', 'trino/b.sql': 'SELECT (' };
  expect(summaryOf(files)).toMatchObject({ failed: 0, skipped: [{ file: 'trino/b.sql' }] });
  expect(summaryOf(files, 'trino/b.sql')).toMatchObject({ failed: 1, skipped: [] });
});
