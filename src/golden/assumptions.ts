// Mistakes in the setup of a check. Each would leave every golden file recording plans that are not the user's.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from '../catalog/names.js';
import { isAbout } from '../catalog/table-facts.js';
import { parseName } from '../parser/parse.js';
import type { ProjectSpec } from '../project/spec.js';
import type { DbtModels } from '../sources/dbt/compiled-files.js';
import type { PlannedFile } from './planned-file.js';
import { IN_RECURSION } from './snapshot.js';

function missingCatalogs(files: readonly PlannedFile[], dbt: DbtModels): string[] {
  return Array.from(new Set(files.flatMap(({ file }) => dbt.at(file)?.target ?? [])))
    .map((target) => relative('.', join(target, 'catalog.json')))
    .filter((path) => !existsSync(path))
    .map((path) => `There is no ${path}, so tables are guessed. Run \`dbt docs generate\`.`);
}

function fullName(table: string): string[] {
  const parts = table.replace(IN_RECURSION, '').split('.');
  return [...[DEFAULT_CATALOG, DEFAULT_DATABASE].slice(0, Math.max(0, 3 - parts.length)), ...parts];
}

/** `stated` are the tables whose size or partitions are stated for these very files. */
export function assumptionsOfRun(
  files: readonly PlannedFile[],
  spec: ProjectSpec,
  stated: readonly string[],
  dbt: DbtModels,
): string[] {
  const said = [...new Set(files.flatMap(({ assumptions }) => assumptions))];
  const tables = new Set(files.flatMap((file) => file.tables));
  const names = Array.from(tables, fullName);
  const idle = [...new Set(stated)].filter((table) => {
    const fact = { table: parseName(table) };
    return !names.some((name) => isAbout(fact, name));
  });
  return [
    ...(spec.schema.length > 0 ? [] : missingCatalogs(files, dbt)),
    ...idle.map(
      (table) =>
        said.find((text) => text.includes(`about ${table} `)) ??
        `What is stated about ${table} is not used by any scan: no plan reads a table of that name.`,
    ),
    ...said.filter((text) => spec.settings.some(([key]) => text.includes(`${key} `))),
  ];
}
