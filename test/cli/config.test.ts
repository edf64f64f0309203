import { join } from 'node:path';
import { jsonLines, run } from '../support/program.js';
import { accepted, JOINED, project } from './project.js';

test('the config file is found from a folder below it, and flags win over it', () => {
  const files = { 'sql/a.sql': `${JOINED} WHERE total > \${least}` };
  const { root } = project(files, {
    settings: { 'spark.sql.shuffle.partitions': 7 },
    variables: { least: 5 },
    sizes: { customers: '1GB' },
  });
  const plan = (...args) =>
    jsonLines(run(['--format', 'json', 'a.sql', ...args], { cwd: join(root, 'sql') }).stdout)[0].explain;
  expect(plan()).toMatch(/SortMergeJoin.*, 7\).*> 5\.0/s);
  expect(plan('--conf', 'spark.sql.shuffle.partitions=9', '--var', 'least=6')).toMatch(/SortMergeJoin.*, 9\).*> 6\.0/s);
  expect(plan('--size', 'customers=1KB')).toContain('BroadcastHashJoin');
});

test('it names the golden folder', () => {
  const { list, check } = accepted({ 'sql/a.sql': JOINED }, { golden: 'plans' });
  expect([list('plans'), check().status, check('--golden', 'other').status]).toEqual([['sql/a.sql.plan'], 0, 1]);
});

test('its failOn fails a check whose golden files match', () => {
  const { check } = project({ 'sql/a.sql': `WITH idle AS (SELECT 1) ${JOINED}` }, { failOn: ['unused'] });
  check('--update');
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('sql/a.sql:1: unused:') });
  expect(check('--fail-on', 'recomputed').status).toBe(0);
});

test.each([
  [{ extensions: ['x.js'] }, /only from --extension/],
  [{ shema: 'x' }, /"shema" is not a known key.*schema/],
  [{ paths: [1] }, /"paths" must be/],
])('%j is refused', (config, message) => {
  expect(project({ 'sql/a.sql': JOINED }, config).check()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
