// Inputs shaped like real projects. Each function writes under `folder` and gives the path to plan.
import { appendFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { many } from './large-inputs.js';
import { inProject } from './measure.js';

export const PIPELINES = inProject('test/suites/pipelines');

function written(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** As long as what dbt's portable date macros expand to. */
const minutesBetween = (from, to) =>
  `CASE WHEN ${from} < ${to} THEN ceil((to_unix_timestamp(coalesce(to_timestamp(${to}), assert_true(${to} IS NULL))) -
    to_unix_timestamp(coalesce(to_timestamp(${from}), assert_true(${from} IS NULL)))) / 60)
  ELSE floor((to_unix_timestamp(to_timestamp(${to})) - to_unix_timestamp(to_timestamp(${from}))) / 60) END`;

const TABLES = {
  shifts: 'id BIGINT, zone STRING, starts TIMESTAMP, ends TIMESTAMP',
  zones: 'zone STRING, since TIMESTAMP, minutes INT',
};

/** Layers that each read the last several times, so that the first CTE has the product of `fans` as its copies. */
function layered(fans) {
  const layer = (fan, level) =>
    many(
      fan,
      (branch) => `SELECT id, lag(starts) OVER (PARTITION BY id ORDER BY starts) AS starts, ends,
    ${minutesBetween('starts', 'ends')} + minutes AS minutes FROM layer${level} WHERE minutes % ${fan} = ${branch}`,
      '\n  UNION ALL ',
    );
  return `WITH layer0 AS (
  SELECT id, min(starts) AS starts, max(ends) AS ends, sum(${minutesBetween('starts', 'since')}) AS minutes
  FROM raw.shifts JOIN raw.zones USING (zone) GROUP BY id),
${fans.map((fan, level) => `layer${level + 1} AS (\n  ${layer(fan, level)})`).join(',\n')}
SELECT * FROM layer${fans.length}`;
}

const DDL = Object.entries(TABLES).map(([name, columns]) => `CREATE TABLE raw.${name} (${columns}) USING parquet;\n`);

export const manyCopies = (folder) =>
  written(join(folder, 'copies.sql'), `CREATE DATABASE raw;\n${DDL.join('')}${layered([2, 3, 2, 4])}`);

export function viewChain(folder, count) {
  const view = (index) => `CREATE TEMP VIEW v${index + 1} AS SELECT k, v FROM v${index} WHERE k <> ${index};\n`;
  return written(
    join(folder, `views-${count}.sql`),
    `CREATE TABLE v0 (k INT, v INT) USING parquet;\n${many(count, view, '')}`,
  );
}

export function copiedSuite(folder, copies) {
  const root = join(folder, `suite-${copies}`);
  const filter = (path) => path === PIPELINES || (path.endsWith('.sql') && !path.endsWith('schema.sql'));
  for (let copy = 0; copy < copies; copy++) cpSync(PIPELINES, join(root, `${copy}`), { recursive: true, filter });
  return root;
}

const metadata = (artifact) => ({
  adapter_type: 'spark',
  project_name: 'rota',
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${artifact}.json`,
});

/** Every third model is a view, which the next one reads twice. */
function model(index) {
  const [name, last] = [`model_${index}`, `model_${index - 1}`];
  const readsView = index % 3 === 1;
  const sql = readsView
    ? `SELECT a.id, b.minutes FROM rota.${last} a JOIN rota.${last} b ON a.starts = b.ends`
    : layered(index % 30 === 2 ? [2, 3, 2] : [2]);
  return {
    unique_id: `model.rota.${name}`,
    resource_type: 'model',
    package_name: 'rota',
    schema: 'rota',
    name,
    alias: name,
    fqn: ['rota', name],
    language: 'sql',
    relation_name: `rota.${name}`,
    original_file_path: `models/${name}.sql`,
    compiled_path: `target/compiled/rota/models/${name}.sql`,
    config: { materialized: index % 3 === 0 ? 'view' : 'table', file_format: 'parquet' },
    depends_on: { nodes: readsView ? [`model.rota.${last}`] : [] },
    compiled: true,
    raw_code: sql,
    compiled_code: sql,
  };
}

/** Most of a large manifest is tests and their descriptions. */
const padding = (index) => ({
  unique_id: `test.rota.check_${index}`,
  resource_type: 'test',
  package_name: 'rota',
  name: `check_${index}`,
  original_file_path: 'models/schema.yml',
  config: { materialized: 'test' },
  columns: Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [`c${n}`, { name: `c${n}`, description: 'é'.repeat(16) }]),
  ),
});

/** A dbt project whose manifest has at least `bytes`. It follows the published layout, and dbt did not write it. */
export function dbtProject(folder, models, bytes = 0) {
  const root = join(folder, `dbt-${models}-${bytes}`);
  written(join(root, 'dbt_project.yml'), 'name: rota\n');
  const nodes = Array.from({ length: models }, (_, index) => model(index));
  for (const node of nodes)
    for (const path of [node.original_file_path, node.compiled_path]) written(join(root, path), node.raw_code);
  const entry = (node) => `${JSON.stringify(node.unique_id)}:${JSON.stringify(node)}`;
  const start = `{"metadata":${JSON.stringify(metadata('manifest/v12'))},"sources":{},"nodes":{`;
  const manifest = written(join(root, 'target/manifest.json'), start + nodes.map(entry).join());
  for (let index = 0, size = 0; size < bytes; index++) {
    const text = `,${entry(padding(index))}`;
    appendFileSync(manifest, text);
    size += Buffer.byteLength(text);
  }
  appendFileSync(manifest, '}}');
  const source = ([name, columns]) => [
    `source.rota.raw.${name}`,
    {
      metadata: { type: 'table', schema: 'raw', name },
      columns: Object.fromEntries(
        columns.split(', ').map((column, index) => {
          const [name, type] = column.split(' ');
          return [name, { name, type, index }];
        }),
      ),
    },
  ];
  const sources = Object.fromEntries(Object.entries(TABLES).map(source));
  written(join(root, 'target/catalog.json'), JSON.stringify({ metadata: metadata('catalog/v1'), nodes: {}, sources }));
  return root;
}
