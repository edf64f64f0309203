import { jsonLines, run } from '../support/program.js';
import { harbour } from './dbt-support.js';

const project = harbour();
const without =
  (prefix) =>
  ({ files }) => {
    for (const name of Object.keys(files)) if (name.startsWith(prefix)) delete files[name];
  };

describe('--select', () => {
  test.each([
    ['best_days', ['best_days']],
    ['stg_*', ['stg_boats', 'stg_landings']],
    ['harbour.staging', ['boat_totals', 'stg_boats', 'stg_landings']],
    ['./models/staging/', ['boat_totals', 'stg_boats', 'stg_landings']],
    ['alarms.sql best_days', ['alarms', 'best_days']],
    ['boat_totals+', ['boat_totals', 'coast_totals', 'port_shares']],
    ['+best_days', ['best_days', 'daily_catch', 'stg_landings']],
    ['1+best_days', ['best_days', 'daily_catch']],
    ['@boat_landings', ['boat_landings', 'boat_records', 'stg_landings']],
    ['source:raw.pings+', ['alarms', 'far_north', 'fleet_positions']],
    ['config.materialized:view,+port_shares', ['boat_totals', 'stg_landings']],
    ['resource_type:snapshot', ['boat_history']],
    ['last_pings', ['last_pings']],
    ['shares_are_fractions', ['shares_are_fractions']],
    ['resource_type:test,boat_totals', ['not_null_boat_totals_boat_id']],
    ['test_type:singular', ['shares_are_fractions']],
    ['busy_boats', ['busy_boats']],
  ])('%s', async (selector, names) => {
    expect((await project.names({ select: [selector] })).sort()).toEqual(names);
  });

  test('takes tags', async () => {
    const tagged = harbour(({ node }) => node('alarms').tags.push('nightly'));
    expect(await tagged.names({ select: ['tag:nightly'] })).toEqual(['alarms']);
  });

  test.each([
    ['best_day', /matches no model.*best_days/],
    ['alarms retired', /retired matches no model/],
    ['state:modified', /no method state/],
  ])('refuses %s', async (selector, message) => {
    await expect(project.open({ select: [selector] })).rejects.toThrow(message);
  });

  test('with no path means the working folder', () => {
    const { status, stdout } = run(['--format', 'json', '--select', 'best_days'], { cwd: project.root });
    expect(status).toBe(0);
    expect(jsonLines(stdout)).toMatchObject([{ file: 'models/marts/best_days.sql', model: 'model.harbour.best_days' }]);
  });
});

describe('a path', () => {
  test.each([
    ['models/marts/alarms.sql', ['alarms']],
    ['target/compiled/harbour/models/marts/alarms.sql', ['alarms']],
    ['models/staging', ['boat_totals', 'stg_boats', 'stg_landings']],
    ['snapshots/boat_history.sql', ['boat_history']],
    ['models/marts/retired.sql', []],
    ['tests', ['shares_are_fractions']],
  ])('%s', async (path, names) => {
    expect(await project.names({ paths: [path] })).toEqual(names);
  });

  test('of the project has its models and snapshots, less the ephemeral ones', async () => {
    const names = await project.names();
    expect(names).toEqual(expect.arrayContaining(['boat_history', 'stg_boats', 'alarms']));
    for (const name of ['last_pings', 'shares_are_fractions', 'busy_boats', 'retired'])
      expect(names).not.toContain(name);
    expect(await project.names({ paths: ['target'] })).toEqual(names);
    expect(await harbour(without('target/compiled')).names()).toEqual(names);
  });

  test('that is no model is an ordinary file', async () => {
    const { names } = harbour(({ files }) => Object.assign(files, { 'scripts/a.sql': 'select 1' }));
    expect(await names({ paths: ['scripts'] })).toEqual(['scripts/a.sql']);
  });

  test('is excluded by its source', async () => {
    const names = await project.names({ exclude: { root: project.root, patterns: ['/models/', '/snapshots/'] } });
    expect(names).toEqual([]);
  });
});

test('what is not planned is named', async () => {
  const { open, shown } = harbour(({ files, node }) => {
    files['models/newer.sql'] = 'select 1';
    delete files[node('alarms').compiled_path];
    Object.assign(node('alarms'), { compiled: false, compiled_code: null });
  });
  const { skipped } = (await open()).found;
  expect(Object.fromEntries(skipped.map(({ file, reason }) => [shown(file), reason]))).toEqual({
    'models/marts/forecast.py': expect.stringMatching(/Python/),
    'models/marts/alarms.sql': expect.stringMatching(/not compiled/),
    'models/newer.sql': expect.stringMatching(/not compiled/),
  });
});

test('with no manifest, the compiled models are planned one by one', async () => {
  const names = await harbour(without('target/manifest.json')).names();
  expect(names).toContain('target/compiled/harbour/models/marts/alarms.sql');
  expect(names.filter((name) => /tests|analyses|yml/.test(name))).toEqual([]);
});

describe('dbt_project.yml', () => {
  const moved = (yaml) =>
    harbour(({ files }) => {
      for (const name of Object.keys(files).filter((one) => one.startsWith('target/'))) {
        files[name.replace('target', 'out #1')] = files[name];
        delete files[name];
      }
      files['dbt_project.yml'] = yaml;
    });

  test.each([
    '{name: harbour, target-path: "out #1"}',
    "\ufeffname: harbour\r\n'target-path':\r\n  'out #1' # moved\r\n",
    `target-path: "{{ env_var('NO_SUCH_VARIABLE', 'out #1') }}"`,
  ])('%j moves the target', async (yaml) => {
    expect(await moved(yaml).names({ select: ['alarms'] })).toEqual(['alarms']);
  });

  test.each([
    ['name: harbour', 'DBT_NOT_COMPILED'],
    ['name: [harbour', 'INVALID_DBT_PROJECT'],
  ])('%j gives %s', async (yaml, condition) => {
    const workspace = await moved(yaml).open();
    const { results } = await workspace.explain(workspace.found.inputs[0], {});
    expect([...results]).toMatchObject([{ error: { condition } }]);
    await expect(moved(yaml).names({ select: ['alarms'] })).rejects.toMatchObject({ condition });
  });
});
