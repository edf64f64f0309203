// What is fuzzed. A trial has an `input` to show, and `run`, which gives the errors that the product reported.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtInNames } from '../../src/functions/registry.ts';
import { errorResult } from '../../src/session/failure.ts';
import { Session } from '../../src/session/session.ts';
import { loadSchemaPath } from '../../src/sources/load.ts';
import { readCases } from '../case-file.js';
import { dbtTrial, fixTrial, programTrial, tableTrial } from './command-trials.js';
import { mutateBytes, mutateJson, mutateSql } from './mutate.js';

const read = (path) => readFileSync(path, 'utf8');
const filesUnder = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name))
    .sort();
const errorsOf = (results) => results.flatMap((result) => result.error ?? []);

const SHOP = read('fixtures/schema.sql');

function schemaBeside(path) {
  const schema = join(dirname(path), 'schema.sql');
  return existsSync(schema) ? read(schema) : '';
}

const SAMPLES = [
  ...['fixtures', 'test/suites']
    .flatMap((folder) => filesUnder(folder, '.sql'))
    .filter((path) => !path.endsWith('schema.sql'))
    .map((path) => ({ sql: read(path), ddl: schemaBeside(path) })),
  ...['test/cases', 'test/rules']
    .flatMap((folder) => filesUnder(folder, '.txt'))
    .flatMap(readCases)
    .filter(({ directive }) => directive !== 'ddl')
    .map(({ sql, ddl }) => ({ sql, ddl: ddl || SHOP })),
];
const WITH_CTES = SAMPLES.filter(({ sql, ddl }) => ddl && /^WITH/im.test(sql));
const FUNCTIONS = builtInNames();
const MODES = ['simple', 'extended', 'formatted', 'cost'];

const sessions = new Map();

function sessionWith(ddl) {
  if (!sessions.has(ddl)) {
    sessions.set(
      ddl,
      Session.builder()
        .infer(ddl === '')
        .build(),
    );
    sessions.get(ddl).loadSchema(ddl);
  }
  return sessions.get(ddl).fork();
}

function sqlTrial(random, withSchema) {
  const { sql, ddl } = random.pick(SAMPLES);
  const mutated = mutateSql(sql, random.pick(SAMPLES).sql, random, FUNCTIONS);
  const mode = random.pick(MODES);
  const schema = withSchema ? ddl : '';
  return {
    input: `${schema};\n-- mode: ${mode}\n${mutated}`,
    run: () => errorsOf(sessionWith(schema).explain(mutated, { mode })),
  };
}

/** Plans a scan of each table, since a reader may accept what later stages cannot take. */
function scanErrors(session) {
  const names = session.catalog.relationNames().slice(0, 3);
  return errorsOf(session.explain(names.map((name) => `TABLE ${name}`).join(';'), { report: false }));
}

function ddlTrial(random) {
  const statement = () => random.pick(random.pick(SAMPLES).ddl.split(/;\s*\n/));
  const input = mutateSql(statement(), statement(), random, FUNCTIONS);
  const session = Session.builder().build();
  return { input, run: () => [...errorsOf(session.loadSchema(input)), ...scanErrors(session)] };
}

const STRUCT = JSON.parse(read('test/sources/data/struct/orders.json'));
const DBT_CATALOG = {
  metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/catalog/v1.json' },
  nodes: {
    'model.shop.orders': {
      metadata: { type: 'table', database: null, schema: 'shop', name: 'orders' },
      columns: {
        id: { name: 'id', index: 0, type: 'bigint' },
        tags: { name: 'tags', index: 1, type: 'array<string>' },
      },
      stats: { bytes: { id: 'bytes', value: 1024, include: true } },
    },
  },
  sources: {},
};
const PARQUET = filesUnder('test/sources/data', '.parquet').map((path) => readFileSync(path));

function deltaLog(random) {
  const schemaString = JSON.stringify(random.chance(0.3) ? mutateJson(STRUCT, random) : STRUCT);
  const actions = [
    { metaData: { schemaString, partitionColumns: [STRUCT.fields[0].name], format: { provider: 'parquet' } } },
    { add: { path: 'part-0.parquet', size: 100 } },
    { remove: { path: 'part-1.parquet' } },
  ];
  return [mutateJson(actions, random)]
    .flat()
    .map((action) => JSON.stringify(action))
    .join('\n');
}

function fileTrial(random, folder) {
  const log = `_delta_log/${'0'.repeat(20)}`;
  const [name, input] = random.pick([
    () => ['orders.json', JSON.stringify(mutateJson(STRUCT, random))],
    () => ['catalog.json', JSON.stringify(mutateJson(DBT_CATALOG, random))],
    () => [`${log}.json`, deltaLog(random)],
    () => [
      `${log}.checkpoint.parquet`,
      mutateBytes(readFileSync('test/sources/data/checkpoints/whole.parquet'), random),
    ],
    () => ['part-0.parquet', mutateBytes(random.pick(PARQUET), random)],
  ])();
  const run = async () => {
    const path = join(folder, 'orders', name);
    rmSync(join(folder, 'orders'), { recursive: true, force: true });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, input);
    const session = Session.builder().build();
    for (const table of (await loadSchemaPath(name.startsWith('_') ? dirname(path) : path)).tables)
      session.catalog.addTable(table);
    return scanErrors(session);
  };
  return { input, run: () => run().catch((error) => [errorResult(error)]) };
}

function mutatedFixTrial(random, folder) {
  const { sql, ddl } = random.pick(WITH_CTES);
  return fixTrial(mutateSql(sql, random.pick(SAMPLES).sql, random, FUNCTIONS), ddl, folder);
}

/** `folder` is for the files that the trial needs. */
export function makeTrial(random, folder) {
  return random.weighted([
    [50, () => ({ kind: 'sql', ...sqlTrial(random, true) })],
    [30, () => ({ kind: 'no-schema', ...sqlTrial(random, false) })],
    [8, () => ({ kind: 'ddl', ...ddlTrial(random) })],
    [12, () => ({ kind: 'file', ...fileTrial(random, folder) })],
    [12, () => ({ kind: 'program', ...programTrial(random, folder, random.pick(SAMPLES).sql) })],
    [6, () => ({ kind: 'table', ...tableTrial(random, folder) })],
    [3, () => ({ kind: 'dbt', ...dbtTrial(random, folder) })],
    [8, () => ({ kind: 'fix', ...mutatedFixTrial(random, folder) })],
  ])();
}
