import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const FIXTURES = join(__dirname, '../dbt');
export const HARBOUR = join(FIXTURES, 'harbour');
const COMPILED = 'target/compiled/';

function filesUnder(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** The files of the dbt fixture, or of a fresh checkout of one of its pull requests after `dbt compile`. */
export function harbourFiles(pull) {
  const base = filesUnder(HARBOUR);
  if (!pull) return base;
  const { 'manifest-changes.json': changes, ...edited } = filesUnder(join(FIXTURES, 'pulls', pull));
  const manifest = JSON.parse(base['target/manifest.json']);
  for (const [id, fields] of Object.entries(JSON.parse(changes).nodes)) Object.assign(manifest.nodes[id], fields);
  const compiled = Object.values(manifest.nodes).filter((node) => node.compiled_path && node.compiled_code);
  return {
    ...Object.fromEntries(Object.entries(base).filter(([name]) => !name.startsWith(COMPILED))),
    ...edited,
    'target/manifest.json': JSON.stringify(manifest),
    ...Object.fromEntries(compiled.map((node) => [node.compiled_path, node.compiled_code])),
  };
}

/** Spark's plan of each model, by its name. */
export function harbourPlans() {
  return Object.entries(filesUnder(join(FIXTURES, 'plans'))).map(([name, plan]) => [name.replace('.txt', ''), plan]);
}
