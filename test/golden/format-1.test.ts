import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { checkout } from './checkout.js';

function stored(name) {
  const root = folderWith({});
  cpSync(join(__dirname, 'format-1', name), root, { recursive: true });
  return checkout({}, root);
}

const states = (outcomes) =>
  Object.fromEntries(
    outcomes.map(({ file, status, excuse }) => [file.replace(/.*\//, ''), status + (excuse ? ', excused' : '')]),
  );

test.each(['declared', 'guessed', 'dbt', 'formats'])(
  'the project %s passes as it is, and --update migrates it',
  async (name) => {
    const { check, goldens, read, remove } = stored(name);
    const before = goldens();
    for (const args of [[], ['--regressions-only'], ['--fail-on', 'inconsistent-rows'], ['-u']])
      expect((await check(...args)).status).toBe(0);
    expect(goldens()).toEqual(expect.arrayContaining(before.map((path) => path.replace('target/compiled/tides/', ''))));
    for (const golden of goldens()) expect(read(golden)).toMatch(/^# cte-explain golden file, format 2\n/);
    for (const failing of ['sql/broken.hql', 'sql/job.py']) remove(failing);
    expect((await check('--fail-on', 'inconsistent-rows')).stdout).toMatch(/^(\d+) files: \1 matching\.\n$/);
  },
);

test('what is newly read is reported, and fails only once the golden files are migrated', async () => {
  const { outcomes, check } = stored('declared');
  expect(states(await outcomes())).toMatchObject({
    'takings.sql': 'match',
    'several.sql': 'match',
    'named.hql': 'match',
    'notebook.sql': 'differs, excused',
    'python-cells.sql': 'missing, excused',
    'unread.hql': 'missing, excused',
    'broken.hql': 'error, excused',
    'job.py': 'error, excused',
  });
  expect((await check('-u')).stdout).toContain('From now on, SQL that fails to plan fails the check');
  expect((await check()).status).toBe(2);
});

test('tables from other files and better guesses are reported', async () => {
  expect(states(await stored('guessed').outcomes())).toMatchObject({
    'from-view.sql': 'differs, excused',
    'function.sql': 'differs, excused',
  });
});

test.each([
  ['declared', 'takings.sql', /WHERE day = \S+ \S+/, '', 'lost the partition filter on day'],
  ['declared', 'several.sql', /PARTITION BY pier/, '', 'statement 2: 0 windows with no PARTITION BY -> 1'],
  ['declared', 'clock.sql', /day >= date_sub\(current_date\(\), 7\) AND/, '', 'lost the partition filter on day'],
  ['declared', 'notebook.sql', /GROUP BY pier/, 'GROUP BY pier ORDER BY 2', '1 shuffle -> 2'],
  ['declared', 'named.hql', /min\(fare\)/, 'count(DISTINCT fare)', '1 shuffle -> 2'],
  ['formats', 'join.sql', / WHERE day = [^;]+/, '', 'lost the partition filter on day'],
  ['guessed', 'alone.sql', /PARTITION BY pool/, '', '0 windows with no PARTITION BY -> 1'],
  ['guessed', 'from-table.sql', /$/, ' ORDER BY 1', '0 shuffles -> 1'],
])('in %s, a regression in %s fails', async (name, file, from, to, message) => {
  const { edit, check } = stored(name);
  edit(`sql/${file}`, from, to);
  expect(await check('--regressions-only')).toMatchObject({ status: 1, stdout: expect.stringContaining(message) });
});

test.each([
  ['declared', 'clock.sql', /pier = 4/, 'pier = 5', 1],
  ['guessed', 'alone.sql', /20/, '21', 1],
  ['declared', 'named.hql', /SELECT/, 'SELEC', 2],
  ['declared', 'takings.sql', /.*/s, '', 1],
  ['declared', 'several.sql', /(SELECT town.*\n)(.*\n)/, '$2$1', 0],
])('in %s, after an edit to %s a plain check has its usual status', async (name, file, from, to, status) => {
  const { edit, check } = stored(name);
  edit(`sql/${file}`, from, to);
  expect((await check()).status).toBe(status);
});

test('a finding that is new or dropped is reported, and fails nothing', async () => {
  const { edit, check } = stored('declared');
  expect((await check('--fail-on', 'all', 'sql/takings.sql')).status).toBe(1);
  edit('golden/sql/takings.sql.plan', /recomputed: takings/, 'unused: takings');
  const { status, stdout } = await check('--fail-on', 'all', 'sql/takings.sql');
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining('new finding recomputed: takings; no longer the finding unused: takings'),
  ]);
});

test('a dbt model matches in a later run', async () => {
  const { edit, check } = stored('dbt');
  for (const file of ['target/manifest.json', 'target/compiled/tides/models/peaks.sql']) {
    edit(file, /7c0e6a52/, 'e41b09c7');
    edit(file, /2026-03-04/, '2026-09-09');
  }
  expect((await check()).stdout).toBe('2 files: 2 matching.\n');
});

test('a file that names no project is never removed, though it shows a rename', async () => {
  const { move, edit, check, has } = stored('declared');
  move('sql/takings.sql', 'sql/income.sql');
  edit('sql/income.sql', /WHERE day = \S+ \S+/, '');
  expect((await check('--regressions-only')).status).toBe(1);
  expect((await check('-u')).stdout).toMatch(
    /Kept, and not compared: golden\/sql\/takings.sql.plan.*delete it by hand/,
  );
  expect(has('golden/sql/takings.sql.plan')).toBe(true);
});

test.each([[[]], [['--golden', '../golden']]])(
  'they are found from a subfolder with no config file (%j)',
  async (args) => {
    const { remove, checkIn } = stored('declared');
    remove('cte-explain.config.json');
    expect((await checkIn('sql', '--schema', '../schema.sql', ...args, 'takings.sql')).stdout).toBe(
      '1 file: 1 matching.\n',
    );
  },
);
