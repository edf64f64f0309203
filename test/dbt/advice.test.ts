import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { folderWith } from '../support/folder.js';
import { HARBOUR, harbourFiles } from '../support/harbour.js';
import { run } from '../support/program.js';

const GB = 10 ** 9;

function summaryIn(cwd, ...args) {
  return JSON.parse(run(['--only', 'summary', '--format', 'json', ...args, '.'], { cwd }).stdout);
}

const adviceIn = (...args) => summaryIn(...args).summary.findings.filter(({ model }) => model);

/** Only the artifacts of a project. Each model is `[materialized, sql]`, and names the others as `dev.NAME`. */
function project(models) {
  const nodes = Object.entries(models).map(([name, [materialized, sql]]) => [
    `model.p.${name}`,
    {
      resource_type: 'model',
      name,
      schema: 'dev',
      relation_name: `dev.${name}`,
      package_name: 'p',
      original_file_path: `models/${name}.sql`,
      config: { materialized },
      depends_on: { nodes: Array.from(sql.matchAll(/dev\.(\w+)/g), ([, parent]) => `model.p.${parent}`) },
      compiled: true,
      compiled_code: sql,
    },
  ]);
  return folderWith({
    'dbt_project.yml': 'name: p',
    'target/manifest.json': { metadata: { project_name: 'p' }, nodes: Object.fromEntries(nodes) },
    'schema.ddl': 'CREATE TABLE hauls (boat_id BIGINT, kilos DOUBLE, day DATE) USING parquet PARTITIONED BY (day)',
  });
}

const adviceOn = (models, size = '50GB') =>
  adviceIn(project(models), '--schema', 'schema.ddl', '--size', `hauls=${size}`);

const TOTALS = 'select boat_id, day, sum(kilos) as kilos from hauls group by boat_id, day';
const readers = (parent, condition = () => 'true') =>
  Object.fromEntries(
    ['a', 'b', 'c'].map((name, i) => [name, ['table', `select * from dev.${parent} where ${condition(i)}`]]),
  );

test('a view that several models compute is worth a table', () => {
  const line = summaryIn(HARBOUR);
  expect(line.summary.findings.filter(({ model }) => model)).toMatchObject([
    {
      file: 'models/staging/boat_totals.sql',
      line: 1,
      model: 'model.harbour.boat_totals',
      advice: 'build this view as a table',
      message: '2 models compute it 3 times: port_shares and coast_totals',
      bytes: 2 * 40 * GB,
      extraScans: 2,
    },
  ]);
  expect(new Ajv().validate(JSON.parse(readFileSync('docs/result.schema.json', 'utf8')), line)).toBe(true);
});

test('following the advice ends it', () => {
  expect(adviceIn(folderWith(harbourFiles('view-to-table')))).toEqual([]);
});

test('an ephemeral model is tried too', () => {
  expect(
    adviceIn(folderWith(harbourFiles('costlier-ephemeral')), '--schema', `${HARBOUR}/../sources.sql`),
  ).toContainEqual(
    expect.objectContaining({ model: 'model.harbour.last_pings', advice: 'build this ephemeral model as a table' }),
  );
});

test('the model that does the work is named, and not a view that renames its columns', () => {
  const renamed = ['view', 'select boat_id as boat, day, kilos from dev.totals'];
  expect(adviceOn({ totals: ['view', TOTALS], renamed, ...readers('renamed') })).toMatchObject([
    { model: 'model.p.totals', message: '3 models compute it 3 times: a, b and c' },
  ]);
});

test('a table that takes in another view makes that one needless', () => {
  const best = ['view', 'select boat_id, max(kilos) as kilos from dev.totals group by boat_id'];
  expect(adviceOn({ totals: ['view', TOTALS], best, ...readers('best') })).toMatchObject([{ model: 'model.p.best' }]);
});

test.each([
  ['the input is small', { totals: ['view', TOTALS], ...readers('totals') }, '20MB'],
  ['the view only filters', { totals: ['view', 'select * from hauls where kilos > 0'], ...readers('totals') }],
  ['one model computes it once', { totals: ['view', TOTALS], a: readers('totals').a }],
  [
    'each reader wants one partition',
    { totals: ['view', TOTALS], ...readers('totals', (i) => `day = date'2026-01-0${i + 1}'`) },
  ],
  ['a comment accepts it', { totals: ['view', `-- cte-explain: ignore recomputed\n${TOTALS}`], ...readers('totals') }],
])('there is no advice where %s', (_, models, size = undefined) => {
  expect(adviceOn(models, size)).toEqual([]);
});

test('the text says what to write, and where for the model of a package', () => {
  const files = harbourFiles();
  const manifest = files['target/manifest.json'].replace('"project_name": "harbour"', '"project_name": "fleet"');
  const { stdout } = run(['--only', 'summary', '.'], {
    cwd: folderWith({ ...files, 'target/manifest.json': manifest }),
  });
  expect(stdout).toContain(
    [
      '  dbt_packages/harbour/models/staging/boat_totals.sql:1  recomputed: 74.5 GiB read again, build this view as a table',
      '    boat_totals: 2 models compute it 3 times: port_shares and coast_totals',
      '    In dbt_project.yml, set +materialized: table under models: harbour: staging: boat_totals.',
    ].join('\n'),
  );
});
