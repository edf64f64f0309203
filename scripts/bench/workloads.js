// The rows of the benchmark. `args` writes a row's input if it must; `target` is in multiples of `node -e 0`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inProject } from './measure.js';
import { copiedSuite, dbtProject, manyCopies, PIPELINES, viewChain } from './projects.js';

export const EXAMPLE = inProject('fixtures/recomputed-cte.sql');

/** `schema` and `files` are what another planner is given. */
const plain = (name, runs, target, files, schema, options = []) => ({
  name,
  runs,
  target,
  peers: { files, schema },
  args: () => [...(schema ? ['--schema', schema] : []), ...files, ...options],
});

function tpcdsRows(tpcds) {
  const schema = join(tpcds, 'schema.sql');
  const queries = readdirSync(tpcds).flatMap((name) => (/^q.*\.sql$/.test(name) ? join(tpcds, name) : []));
  return [
    plain('TPC-DS q4, with its report', 21, '8.5 (6.5)', [join(tpcds, 'q4.sql')], schema),
    plain(`${queries.length} TPC-DS queries, plans only`, 5, '55', queries, schema, ['--only', 'plan']),
  ];
}

export function workloads({ tpcds, also = [] }, folder) {
  const suite = (copies) => () => ['--schema', join(PIPELINES, 'schema.sql'), copiedSuite(folder, copies)];
  return [
    plain('A short query with a CTE', 21, '3.2 (2.2)', [EXAMPLE]),
    ...(tpcds ? tpcdsRows(tpcds) : []),
    { name: 'A CTE with 48 copies', runs: 3, args: () => [manyCopies(folder)] },
    { name: 'A dbt project of 86 models', runs: 3, args: () => [dbtProject(folder, 86)] },
    { name: '3 models in a 200 MB manifest', runs: 1, args: () => [dbtProject(folder, 3, 200e6)] },
    { name: 'The pipelines suite, 40 copies', runs: 1, target: '300', args: suite(40) },
    { name: 'The pipelines suite, 120 copies', runs: 1, args: suite(120) },
    ...[100, 300].map((count) => ({ name: `${count} chained views`, runs: 1, args: () => [viewChain(folder, count)] })),
    ...also.map((path) => ({ name: path, runs: 3, args: () => [path] })),
  ];
}
