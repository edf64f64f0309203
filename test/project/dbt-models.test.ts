import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ModelCode } from '../../src/sources/dbt/model-code.js';
import { DbtProject } from '../../src/sources/dbt/project.js';
import { exactlyInHost, spanText } from '../../src/support/source.js';
import { folderWith } from '../support/folder.js';
import { assumed, harbour, scansOf } from './dbt-support.js';

const project = harbour();
const configured = (name, config, adapter = 'spark') =>
  harbour(({ node, manifest }) => {
    Object.assign(node(name).config, config);
    manifest.metadata.adapter_type = adapter;
  });
/** As if a model had been edited and compiled again. */
function rewrite({ files, node }, name, before, after) {
  const model = node(name);
  for (const path of [model.original_file_path, model.compiled_path]) files[path] = files[path].replace(before, after);
  for (const key of ['raw_code', 'compiled_code']) model[key] = model[key].replace(before, after);
}

describe('the DAG', () => {
  test('gives each model the same results in any order, and alone', async () => {
    const all = async (order) => {
      const workspace = await project.open();
      const results = {};
      for (const input of order(workspace.found.inputs))
        results[input.model.node.name] = [...(await workspace.explain(input, { stable: true })).results];
      return results;
    };
    const forwards = await all((inputs) => inputs);
    expect(await all((inputs) => inputs.toReversed())).toEqual(forwards);
    expect(await project.results('best_days')).toEqual(forwards.best_days);
    expect(
      Object.values(forwards)
        .flat()
        .filter(({ error }) => error),
    ).toEqual([]);
  });

  test('plans with no catalog', async () => {
    const workspace = await harbour(({ files }) => delete files['target/catalog.json']).open();
    for (const input of workspace.found.inputs)
      for (const { model, error } of (await workspace.explain(input, {})).results)
        expect({ model, error }).toEqual({ model });
  });

  test('lets a reader see a column that is not built yet', async () => {
    const edited = harbour((all) => {
      rewrite(all, 'boat_landings', 'species,', 'species, price,');
      rewrite(all, 'boat_records', 'max(kilos)', 'max(price)');
    });
    expect((await edited.last('boat_records')).explain).toMatch(
      /ReadSchema: struct<boat_id:bigint,price:decimal\(12,2\)>/,
    );
  });

  test('fails the reader of a column that a table has lost', async () => {
    const [{ error }] = await harbour((all) => rewrite(all, 'boat_landings', ', kilos', '')).results('boat_records');
    expect(error).toMatchObject({ condition: expect.stringMatching(/^UNRESOLVED_COLUMN/), line: 1 });
  });

  test('lets an incremental table keep such a column, unless it is told not to', async () => {
    const lost = (config) =>
      harbour((all) => {
        rewrite(all, 'daily_catch', 'as kilos', 'as weight');
        Object.assign(all.node('daily_catch').config, config);
      }).results('best_days');
    expect((await lost({}))[0].error).toBeUndefined();
    expect((await lost({ on_schema_change: 'sync_all_columns' }))[0].error.condition).toMatch(/^UNRESOLVED_COLUMN/);
  });

  test('takes a table from the catalog when its SQL fails', async () => {
    const broken = harbour((all) => rewrite(all, 'boat_landings', 'species', 'no_such'));
    expect(assumed(await broken.last('boat_records'))).toMatch(/columns of boat_landings are those of the catalog/);
  });

  test('says when a view is not compiled', async () => {
    const partial = harbour(({ files, node }) => {
      delete files[node('boat_totals').compiled_path];
      Object.assign(node('boat_totals'), { compiled: false, compiled_code: null });
    });
    expect(assumed(await partial.last('port_shares'))).toMatch(/view boat_totals is not compiled/);
  });

  test('tries a model in another materialization', async () => {
    const as = (name, materialized) => ({ edits: new Map([[`model.harbour.${name}`, { materialized }]]) });
    expect(scansOf(await project.last('port_shares', as('boat_totals', 'table')))).toEqual({ boat_totals: 2 });
    expect(scansOf(await project.last('far_north', as('last_pings', 'table')))).toEqual({ last_pings: 2 });
    expect(scansOf(await project.last('boat_records', as('boat_landings', 'view')))).toEqual({ landings: 1 });
  });
});

describe('the catalog', () => {
  const bytesOf = ({ tables }) => tables.map(({ bytes }) => bytes);

  test('gives a model its size from another schema', async () => {
    const moved = harbour(({ catalog }) => {
      catalog.nodes['model.harbour.boat_landings'].metadata.schema = 'prod';
    });
    expect(bytesOf(await moved.last('boat_records'))).toEqual(bytesOf(await project.last('boat_records')));
    expect(assumed(await moved.last('boat_records'))).toBe('');
  });

  test('is named when it lacks a size', async () => {
    const unsized = harbour(({ catalog }) => delete catalog.nodes['model.harbour.boat_landings'].stats.bytes);
    expect(assumed(await unsized.last('boat_records'))).toMatch(/^No size for \w+\.boat_landings,/);
  });

  test('gives way to later schemas, and keeps its size', async () => {
    const ddl = (type) =>
      `CREATE TABLE raw.pings (boat INT, fix STRUCT<lat: ${type}>, alarms ARRAY<INT>, gauges MAP<STRING, INT>) USING parquet`;
    const folder = folderWith({ 'a.sql': ddl('INT'), 'b.sql': ddl('FLOAT') });
    const result = await project.last('alarms', { schema: [join(folder, 'a.sql'), join(folder, 'b.sql')] });
    expect(result.explain).toContain('fix:struct<lat:float>');
    expect(bytesOf(result)).toEqual([300_000_000_000]);
  });

  test('is completed by the partitions of an external source', async () => {
    const external = harbour(({ node }) => {
      node('landings').external = { partitions: [{ name: 'landed_on', data_type: 'date' }] };
    });
    expect((await external.last('daily_catch')).explain).toMatch(
      /landings\[.*PartitionFilters: \[isnotnull\(landed_on/,
    );
  });
});

describe('an incremental model', () => {
  test.each([
    ['spark', { incremental_strategy: null }, [/^Execute InsertInto.*Append/m]],
    ['spark', { incremental_strategy: 'microbatch', partition_by: 'boat_id' }, [/^Execute InsertInto.*Overwrite/m]],
    [
      'spark',
      { incremental_strategy: 'merge', file_format: 'iceberg', unique_key: ['landing_id', 'boat_id'] },
      [/^ReplaceData/m],
    ],
    [
      'databricks',
      { incremental_strategy: null, file_format: null, unique_key: 'landing_id' },
      [/MergeInto[\s\S]*coalesce\(landing_id/],
    ],
    [
      'databricks',
      {
        incremental_strategy: 'merge',
        file_format: null,
        unique_key: 'landing_id',
        target_alias: 't',
        incremental_predicates: ['t.kilos > 7'],
        merge_exclude_columns: ['kilos'],
        matched_condition: 't.boat_id > 3',
        not_matched_by_source_action: 'delete',
      },
      [/kilos > 7[\s\S]*boat_id > 3|boat_id > 3[\s\S]*kilos > 7/],
    ],
    [
      'databricks',
      { incremental_strategy: 'replace_where', file_format: null, incremental_predicates: 'boat_id > 3' },
      [/landings/],
    ],
    ['databricks', { incremental_strategy: 'microbatch', file_format: null, event_time: 'landing_id' }, [/landings/]],
    [
      'databricks',
      { incremental_strategy: 'delete+insert', file_format: null, unique_key: 'landing_id' },
      [/Delete/, /landings/],
    ],
    [
      'databricks',
      { incremental_strategy: 'delete+insert', file_format: null, unique_key: ['landing_id', 'boat_id'] },
      [/Delete/, /landings/],
    ],
  ])('on %s with %j has its write', async (adapter, config, plans) => {
    const results = await configured('landing_log', config, adapter).results('landing_log');
    expect(results.map(({ explain, error }) => error ?? explain)).toEqual(
      plans.map((plan) => expect.stringMatching(plan)),
    );
  });

  test('that was compiled for its first run is a full build', async () => {
    const fresh = harbour(({ files, node }) => {
      const { compiled_path: path } = node('landing_log');
      files[path] = files[path].replace(/where.*/, '');
    });
    const result = await fresh.last('landing_log');
    expect(assumed(result)).toMatch(/full build of landing_log/);
    expect(result.explain).not.toContain('InsertInto');
    expect(assumed(await project.last('landing_log'))).not.toMatch(/full build/);
  });

  test("with a strategy of the project's own says so", async () => {
    const result = await configured('landing_log', { incremental_strategy: 'mine' }).last('landing_log');
    expect(assumed(result)).toMatch(/strategy mine is the project's own/);
  });
});

describe('a snapshot', () => {
  const joins = ({ explain }) => explain.split('\n:- ')[1].match(/Join/g).length;

  test.each([
    [{}, 2],
    [{ strategy: 'check', check_cols: 'all', updated_at: null, unique_key: ['boat_id', 'name'] }, 2],
    [{ invalidate_hard_deletes: true, dbt_valid_to_current: "to_date('9999-12-31')" }, 3],
    [{ hard_deletes: 'new_record', snapshot_meta_column_names: { dbt_valid_to: 'until' } }, 4],
  ])('with %j joins its table %d times', async (config, count) => {
    const result = await configured('boat_history', config).last('boat_history');
    expect(joins(result)).toBe(count);
    expect(result.ctes.filter(({ whatIf }) => whatIf)).toEqual([]);
  });
});

describe('a hook', () => {
  const hooked = (sql) => configured('boat_records', { 'pre-hook': [{ sql }] });

  test('changes no other model', async () => {
    const workspace = await project.open({ select: ['named_landings fleet_positions'] });
    const plans = [];
    for (const input of workspace.found.inputs.toReversed())
      plans.push([...(await workspace.explain(input, {})).results].at(-1).explain);
    expect(plans.map((plan) => plan.includes('BroadcastHashJoin'))).toEqual([false, true]);
  });

  test('has its variables filled in', async () => {
    const { explain } = await configured('best_days', {
      'pre-hook': "set spark.sql.shuffle.partitions = {{ var('parts', 7) }}",
    }).last('best_days');
    expect(explain).toContain('hashpartitioning(port_id, 7)');
  });

  test('with a query has a result', async () => {
    const results = await hooked("insert into {{ this }} select boat_id, 1 from {{ ref('boat_landings') }}").results(
      'boat_records',
    );
    expect(results.map(({ explain }) => explain.includes('InsertInto'))).toEqual([true, false]);
  });

  test('that calls a macro is left out, and named', async () => {
    expect(assumed(await hooked('{{ tune() }}').last('boat_records'))).toMatch(/without a pre-hook/);
  });
});

test("dbt's own functions are known", async () => {
  const calling = harbour((all) => {
    const [returns, parameters] = [{ data_type: 'double' }, [{ name: 'x', data_type: 'double' }]];
    const tons = { name: 'tons', schema: 'fns', arguments: parameters, returns, compiled_code: 'select x / 1000' };
    all.manifest.functions = { 'function.harbour.tons': tons };
    rewrite(all, 'boat_records', 'max(kilos)', 'max(fns.tons(kilos))');
  });
  expect((await calling.last('boat_records')).explain).toContain('/ 1000.0');
});

describe('a position', () => {
  const placesOf = ({ ctes }, { shown }) =>
    ctes.map(({ name, file, line }) => `${name} ${file ? shown(file) : ''}:${line}`);

  test('in an ephemeral model is in its file', async () => {
    expect(placesOf(await project.last('fleet_positions'), project).sort()).toEqual([
      '__dbt__cte__boats_at_sea models/intermediate/boats_at_sea.sql:1',
      '__dbt__cte__last_pings models/intermediate/last_pings.sql:1',
      'ranked models/intermediate/last_pings.sql:1',
    ]);
  });

  test.each([
    ['species', 'no_such', 'no_such'],
    [/cents(?='| \/)/, 'no_such', "{{ euros('no_such') }}"],
  ])('of an error in a view is in its template', async (before, after, text) => {
    const broken = harbour((all) => rewrite(all, 'stg_landings', before, after));
    const [{ error }] = await broken.results('port_shares');
    expect([broken.shown(error.file), error.line]).toEqual(['models/staging/stg_landings.sql', 1]);
    expect(error.sourceLine.slice(error.column - 1, error.column - 1 + error.length)).toBe(text);
  });

  test('is exact in the reader and in what dbt put into it', () => {
    const dbt = new DbtProject(join(project.root, 'target'));
    const { sql } = new ModelCode(dbt, dbt.manifest.nodes.get('model.harbour.far_north'));
    const written = (part) => {
      const span = exactlyInHost({
        source: sql,
        start: sql.text.lastIndexOf(part),
        end: sql.text.lastIndexOf(part) + part.length,
      });
      return span && [project.shown(span.source.name), spanText(span)];
    };
    expect(written('age = 1')).toEqual(['models/intermediate/last_pings.sql', 'age = 1']);
    expect(written('avg(lat) from __dbt__cte__last_pings')).toEqual([
      'models/marts/far_north.sql',
      "avg(lat) from {{ ref('last_pings') }}",
    ]);
    expect(written('__dbt__cte__last_pings as')).toBeUndefined();
  });
});

describe('compiled SQL is stale', () => {
  test.each([
    ['port_shares', 'models/marts/port_shares.sql'],
    ['port_shares', 'models/staging/stg_landings.sql'],
    ['port_shares', 'macros/euros.sql'],
    ['far_north', 'models/intermediate/last_pings.sql'],
    ['boat_history', 'snapshots/boat_history.sql'],
  ])('for %s after an edit of %s', async (name, file) => {
    const edited = harbour(({ files }) => Object.assign(files, { [file]: files[file].replace(/select|cast/, '$& ') }));
    expect(assumed(await edited.last(name))).toContain(`older than ${join(edited.root, file)}`);
  });

  test('by its time, when the last run did not compile it', async () => {
    const parsed = harbour(({ node }) => Object.assign(node('alarms'), { compiled: false, compiled_code: null }));
    utimesSync(join(parsed.root, 'target/compiled/harbour/models/marts/alarms.sql'), 1, 1);
    expect(assumed(await parsed.last('alarms'))).toMatch(/stale/);
  });

  test('not for other line ends or a byte-order mark', async () => {
    const windows = harbour(({ files }) => {
      for (const name of Object.keys(files).filter((one) => /^(models|macros)/.test(one)))
        files[name] = `\ufeff${files[name].replaceAll('\n', '\r\n')}`;
    });
    const result = await windows.last('port_shares');
    expect(assumed(result)).not.toMatch(/stale/);
    expect(result.ctes.map(({ line }) => line)).toEqual([1, 5]);
  });
});
