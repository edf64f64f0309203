import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { harbourFiles } from '../support/harbour.js';
import { checkout } from './checkout.js';

let goldens = {};
beforeAll(async () => {
  const main = checkout(harbourFiles());
  expect((await main.check('-u', '.')).status).toBe(0);
  goldens = Object.fromEntries(main.goldens().map((path) => [path, main.read(path)]));
});

const pull = (name) => checkout({ ...harbourFiles(name), ...goldens });
const goldensOf = (project) => Object.fromEntries(project.goldens().map((path) => [path, project.read(path)]));
const nameOf = ({ model }) => model.split('.')[2];

/** For each model that does not match, its changes; a regression is marked. */
async function told(project, ...args) {
  const outcomes = (await project.outcomes(...args)).filter(({ status }) => status !== 'match');
  const said = ({ changes = [] }) => changes.map(({ message, regression }) => (regression ? '! ' : '') + message);
  return Object.fromEntries(outcomes.map((outcome) => [nameOf(outcome), said(outcome)]));
}

const passes = async (project, ...args) => (await project.check('--regressions-only', ...args)).status === 0;

function materialize(project, name, materialized) {
  const manifest = JSON.parse(project.read('target/manifest.json'));
  manifest.nodes[`model.harbour.${name}`].config.materialized = materialized;
  project.write('target/manifest.json', manifest);
}

test("a golden file lies at its model's source path, and names no schema", () => {
  expect(Object.keys(goldens)).toEqual(
    expect.arrayContaining(['golden/models/marts/best_days.sql.plan', 'golden/snapshots/boat_history.sql.plan']),
  );
  expect(Object.keys(goldens).filter((path) => /target|intermediate/.test(path))).toEqual([]);
  expect(goldens['golden/models/marts/best_days.sql.plan']).toContain('\nmodel.harbour.daily_catch: 1\n');
  expect(Object.values(goldens).join()).not.toContain('spark_catalog');
});

test('the artifacts may lie in another folder', async () => {
  const project = pull();
  project.move('target', 'build');
  expect((await project.check('build')).stdout).toBe('18 files: 18 matching.\n');
});

test("a package's golden files are not under a name that git ignores", async () => {
  const project = checkout(harbourFiles());
  project.edit('target/manifest.json', '"project_name": "harbour"', '"project_name": "fleet"');
  project.move('models', 'dbt_packages/harbour/models');
  await project.check('-u', '.');
  expect(project.goldens()).toContain('golden/_packages/harbour/models/marts/best_days.sql.plan');
  const outcomes = await project.outcomes('.');
  expect(outcomes[0]).toMatchObject({ file: 'dbt_packages/harbour/models/marts/alarms.sql', status: 'match' });
});

test('a deleted model is obsolete, also when its folder of sources is what is checked', async () => {
  const project = pull();
  const manifest = JSON.parse(project.read('target/manifest.json'));
  delete manifest.nodes['model.harbour.alarms'];
  project.write('target/manifest.json', manifest);
  project.remove('models/marts/alarms.sql');
  expect((await project.outcomes('models')).at(-1)).toMatchObject({
    file: 'models/marts/alarms.sql',
    status: 'obsolete',
  });
});

describe("in a pull request's own schema", () => {
  test('all matches, but for full builds, which are named', async () => {
    const { status, stdout } = await pull('other-schema').check('.');
    expect(stdout).toMatch(/^Kept, and not compared: \S+daily_catch\S+ and \S+landing_log\S+ .* full build/);
    expect(stdout).toContain('18 files: 16 matching, 2 kept.');
    expect(status).toBe(0);
  });

  test('--update changes nothing', async () => {
    const project = pull('other-schema');
    await project.check('-u', '.');
    expect(goldensOf(project)).toEqual(goldens);
  });

  test('a table that is not built there keeps the size that its golden file has', async () => {
    const project = pull('other-schema');
    expect(goldens['golden/models/marts/coast_totals.sql.plan']).toMatch(
      /^# size: seed.harbour.ports 1000$.*BroadcastHashJoin/ms,
    );
    const catalog = JSON.parse(project.read('target/catalog.json'));
    const ports = { ...catalog.nodes['seed.harbour.ports'], stats: {} };
    project.write('target/catalog.json', { ...catalog, nodes: { 'seed.harbour.ports': ports } });
    const { status, stderr } = await project.check('.');
    expect(stderr).toContain('No size is known for pull_7.ports, so that of the golden file is taken.');
    expect(status).toBe(0);
    await project.check('-u', '.');
    expect(goldensOf(project)).toEqual(goldens);
  });

  test('a full build passes alone too', async () => {
    expect(await passes(pull('other-schema'), '--select', 'daily_catch', '.')).toBe(true);
  });

  test('full builds are compared with full builds', async () => {
    const project = checkout(harbourFiles('other-schema'));
    await project.check('-u', '.');
    project.edit('target/compiled/harbour/models/marts/landing_log.sql', /$/, 'order by kilos');
    expect((await told(project, '.')).landing_log).toContain('! 0 shuffles -> 1');
  });
});

test('--select passes over the other golden files', async () => {
  expect((await pull().check('--select', 'port_shares', '.')).stdout).toBe('1 file: 1 matching.\n');
});

test('after a partial compile, an update keeps every golden file', async () => {
  const project = pull('selected');
  await project.check('-u', '.');
  expect(project.goldens()).toEqual(Object.keys(goldens));
});

test('a new column is no regression, though the catalog lacks it', async () => {
  const project = pull('new-column');
  expect(Object.keys(await told(project, '.'))).toEqual(['best_days', 'daily_catch']);
  expect(await passes(project, '.')).toBe(true);
});

test('a costlier view flags its readers', async () => {
  const changes = await told(pull('costlier-view'), '.');
  expect(Object.keys(changes)).toEqual(['coast_totals', 'port_shares', 'boat_totals']);
  expect(changes.coast_totals).toContain('! source.harbour.raw.landings: 1 scan -> 2');
});

test('a costlier ephemeral model flags its readers, at their sources', async () => {
  process.env.GITHUB_ACTIONS = 'true';
  const { status, stdout } = await pull('costlier-ephemeral').check('--regressions-only', '.');
  delete process.env.GITHUB_ACTIONS;
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=models\/marts\/fleet_positions.sql,line=1,.*raw.pings: 1 scan -> 2/m);
});

describe('a changed materialization', () => {
  test('from a view to a table is compared with its readers', async () => {
    const project = pull('view-to-table');
    expect(await told(project, '.')).toMatchObject({
      boat_totals: expect.arrayContaining([
        'materialized as view -> table, so it is compared as one with coast_totals and port_shares',
        'with its readers, source.harbour.raw.landings: 3 scans -> 1',
      ]),
      port_shares: ['compared as one with boat_totals (view -> table)'],
    });
    expect(await passes(project, '.')).toBe(true);
    expect((await project.check('.')).status).toBe(1);
  });

  test.each([[[]], [['--select', 'far_north']], [['--select', 'last_pings']]])(
    'from an ephemeral model to a table is no regression, with %j',
    async (args) => {
      const { stdout } = await pull('ephemeral-to-table').check('--regressions-only', ...args, 'models');
      expect(stdout).toMatch(args[1] === 'last_pings' ? /no golden file/ : /ephemeral -> table.*Work grows in none/s);
    },
  );

  test('back again is one', async () => {
    for (const [name, scans] of [
      ['view-to-table', 'landings: 1 scan -> 3'],
      ['ephemeral-to-table', 'pings: 1 scan -> 2'],
    ]) {
      const project = checkout(harbourFiles(name));
      await project.check('-u', '.');
      for (const [path, text] of Object.entries(harbourFiles())) project.write(path, text);
      expect(Object.values(await told(project, '.')).flat()).toContain(
        `! with its readers, source.harbour.raw.${scans}`,
      );
    }
  });

  test('does not hide what a reader does besides', async () => {
    const project = pull('view-to-table');
    const file = 'target/compiled/harbour/models/marts/coast_totals.sql';
    project.edit(file, 'group by', 'join raw.pings g on g.boat = t.boat_id group by');
    expect((await told(project, '.')).boat_totals).toContain(
      '! with its readers, source.harbour.raw.pings: 0 scans -> 1',
    );
  });

  test('from a table to a view is told at the reader, when only that is checked', async () => {
    const changes = await told(pull('table-to-view'), 'models/marts/best_days.sql');
    expect(changes.best_days[0]).toBe('compared as one with daily_catch (incremental -> view)');
  });

  test('shows even where the plan is the same', async () => {
    const project = pull();
    materialize(project, 'alarms', 'view');
    expect(await told(project, '.')).toEqual({ alarms: ['materialized as table -> view'] });
    await project.check('-u', '.');
    expect(await told(project, '.')).toEqual({});
  });
});

describe('the golden files of 0.1.0', () => {
  function withOldGoldens(name) {
    const project = checkout(harbourFiles(name));
    cpSync(join(__dirname, 'format-1/harbour'), project.root, { recursive: true });
    return project;
  }

  test('pass, and move to the source paths', async () => {
    const project = withOldGoldens();
    const before = project.goldens();
    const compared = (await project.outcomes('.')).filter(({ golden }) => before.includes(golden));
    expect(compared).toHaveLength(before.length);
    expect(compared.filter(({ status, excuse }) => status !== 'match' && !excuse)).toEqual([]);
    expect(await passes(project, '.')).toBe(true);
    expect(project.goldens()).toEqual(before);
    await project.check('-u', '.');
    expect(project.goldens()).toEqual(
      expect.arrayContaining(before.map((path) => path.replace('target/compiled/harbour/', ''))),
    );
    expect(project.has('golden/target')).toBe(false);
    expect(goldensOf(project)).toMatchObject(goldens);
    expect(await told(project, '.')).toEqual({});
  });

  test('still catch a regression', async () => {
    const changes = await told(withOldGoldens('costlier-view'), '.');
    expect(changes.boat_totals).toContain('! model.harbour.stg_landings: 1 scan -> 2');
  });
});
