import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { compareText } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import type { Source } from '../support/source.js';
import { sqlFilesUnder } from './sql-files.js';
import { readJson, readSource } from './text-file.js';

export interface DbtProject {
  /** Paths of compiled models. */
  readonly models: readonly string[];
  /** Compiled models whose text is in manifest.json only, as when just the artifacts were copied. */
  readonly embeddedModels: readonly Source[];
  readonly catalog?: string | undefined;
}

type Models = Omit<DbtProject, 'catalog'>;

/** The folder of dbt's artifacts, if `path` is a dbt project or is that folder. */
export function dbtTargetFolder(path: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(path, name));
  if (has('dbt_project.yml')) {
    const { text } = readSource(join(path, 'dbt_project.yml'));
    const target = /^target-path:[ \t]*["']?([^"'#{\r\n]+)/m.exec(text)?.[1]?.trim() || 'target';
    return isAbsolute(target) ? target : join(path, target);
  }
  // Any one of these names is common outside dbt.
  const signs = ['manifest.json', 'catalog.json', 'compiled', 'run_results.json', 'partial_parse.msgpack'];
  return signs.filter(has).length > 1 ? path : undefined;
}

/** The manifest knows which files are models, and omits those left over from models since deleted. */
function listedModels(target: string): Models {
  const [models, embeddedModels]: [string[], Source[]] = [[], []];
  for (const [, node] of readJson(join(target, 'manifest.json')).optional('nodes')?.entries() ?? []) {
    if (node.optional('resource_type')?.value !== 'model' || node.optional('language')?.value === 'python') continue;
    const file = node.optional('original_file_path')?.text() ?? `${node.get('name').text()}.sql`;
    const path = join(target, 'compiled', node.optional('package_name')?.text() ?? '', file.replaceAll('\\', '/'));
    const code = node.optional('compiled_code') ?? node.optional('compiled_sql');
    if (existsSync(path)) models.push(path);
    else if (code) embeddedModels.push({ name: path, text: code.text() });
  }
  return {
    models: models.sort(compareText),
    embeddedModels: embeddedModels.sort((a, b) => compareText(a.name, b.name)),
  };
}

/** Generic tests compile into a folder named after their YAML file, and the rest into folders beside `models`. */
const NOT_A_MODEL = /\.ya?ml[\\/]|^[^\\/]+[\\/](tests|analyses|analysis|snapshots)[\\/]/;

function modelsIn(target: string): Models {
  const listed = existsSync(join(target, 'manifest.json')) ? listedModels(target) : undefined;
  if (listed && listed.models.length + listed.embeddedModels.length > 0) return listed;
  const compiled = join(target, 'compiled');
  const files = existsSync(compiled) ? sqlFilesUnder(compiled) : [];
  return { models: files.filter((file) => !NOT_A_MODEL.test(relative(compiled, file))), embeddedModels: [] };
}

/** The compiled models and the catalog, if `path` is a dbt project or its target folder. */
export function findDbtProject(path: string): DbtProject | undefined {
  const target = dbtTargetFolder(path);
  if (target === undefined) return undefined;
  const found = modelsIn(target);
  if (found.models.length + found.embeddedModels.length === 0) {
    throw new SqlError('DBT_NOT_COMPILED', `${target} holds no compiled models. Run \`dbt compile\` first.`);
  }
  const catalog = join(target, 'catalog.json');
  return { ...found, catalog: existsSync(catalog) ? catalog : undefined };
}

/** The catalog that goes with a compiled model, or a folder of them, that is named by its own path. */
export function dbtCatalogAbove(path: string): string | undefined {
  for (let folder = resolve(path); folder !== dirname(folder); folder = dirname(folder)) {
    const catalog = join(dirname(folder), 'catalog.json');
    if (basename(folder) === 'compiled' && existsSync(catalog)) return relative('.', catalog);
  }
  return undefined;
}
