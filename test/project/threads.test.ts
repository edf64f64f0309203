import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { Claims } from '../../src/project/threads/claims.js';
import { accepted, JOINED, project, RECOMPUTED } from '../cli/project.js';
import { ENVIRONMENT, jsonLines, PROGRAM, run } from '../support/program.js';

// Each worker is given a file as it starts, so with --jobs 3 the second and third files are never the main thread's.
const many = (count, sql) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`sql/${1000 + index}.sql`, sql(index)]));
const KINDS = [
  RECOMPUTED,
  `SELECT * FROM large JOIN large other USING (id);\nSELECT rand(), uuid() FROM orders`,
  'SELECT nothing FROM orders',
  `SELECT ${Array(3000).fill('id').join(' + ')} FROM orders`,
  JOINED,
];
const VIEW = { 'sql/view.sql': 'CREATE VIEW large AS SELECT id, sum(total) AS total FROM orders GROUP BY id' };

test.each([[[]], [['--format', 'json']]])('threads give the same bytes in the same order: %j', (format) => {
  const { root } = project({ ...many(10, (index) => KINDS[index % KINDS.length]), ...VIEW });
  const [alone, shared] = ['1', '3'].map((jobs) => run(['--jobs', jobs, ...format, 'sql'], { cwd: root }));
  expect(alone.stdout).toContain('1009.sql');
  expect(shared).toEqual(alone);
});

test('all threads see one clock', () => {
  const { root } = project(many(4, () => 'SELECT current_timestamp() AS t'));
  const plans = jsonLines(run(['--jobs', '3', '--format', 'json', 'sql'], { cwd: root }).stdout);
  expect(plans.map(({ explain }) => explain)).toEqual(Array(4).fill(plans[0].explain));
});

test('golden files that one thread wrote pass on several', () => {
  const { check } = accepted(many(4, () => `${JOINED} WHERE brand > current_date()`));
  expect(check('--jobs', '3')).toMatchObject({ status: 0, stderr: '' });
});

test('a schema that can be read only once serves every file', () => {
  const { root } = project(many(4, () => JOINED));
  const command = `"${process.execPath}" "${PROGRAM}" --jobs 3 --only summary --schema <(cat schema.sql) sql`;
  expect(spawnSync('bash', ['-c', command], { cwd: root, encoding: 'utf8' }).stdout).toContain('4 planned, 0 failed');
});

test('a reader that leaves ends the workers too', async () => {
  const { root } = project(many(200, () => `SELECT '${'x'.repeat(50_000)}' AS a`));
  const child = spawn(process.execPath, [PROGRAM, '--jobs', '2', 'sql'], { cwd: root, env: ENVIRONMENT });
  child.stdout.once('data', () => child.stdout.destroy());
  expect((await once(child, 'close'))[0]).toBe(0);
});

test('threads run only so far ahead of the output', () => {
  const claims = new Claims(100);
  const claimAll = () => Array.from({ length: 100 }, () => claims.tryNext()).filter((index) => index !== undefined);
  expect(claimAll()).toHaveLength(64);
  claims.want(2);
  expect(claimAll()).toEqual([64, 65]);
  claims.want(90);
  expect(claimAll().at(-1)).toBe(99);
  expect(claims.next()).toBeUndefined();
});

test('--jobs takes a count', () => {
  expect(run(['--jobs', '0', '-e', 'SELECT 1']).stderr).toContain('--jobs takes a whole number');
});
