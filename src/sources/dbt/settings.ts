// dbt_project.yml.
import { isAbsolute, join } from 'node:path';
import { parseDocument } from 'yaml';
import { SqlError } from '../../support/errors.js';
import { Json } from '../../support/json.js';
import { readSource } from '../text-file.js';
import { isProjectFolder, PROJECT_FILE } from './folders.js';
import { textAt, textsAt } from './values.js';

const ENV_VAR = /\{\{\s*env_var\(\s*(["'])(\w+)\1\s*(?:,\s*(["'])(.*?)\3\s*)?\)\s*\}\}/g;

function parsed(path: string): Json {
  // dbt reads YAML 1.1, and takes the last of two equal keys.
  const document = parseDocument(readSource(path).text, { version: '1.1', uniqueKeys: false });
  try {
    if (document.errors[0]) throw document.errors[0];
    return new Json(document.toJS({ maxAliasCount: 10_000 }), path);
  } catch (error) {
    const problem = error instanceof Error ? error.message.replace(/:?\n.*/s, '') : '';
    throw new SqlError('INVALID_DBT_PROJECT', `${path} is not valid YAML: ${problem}.`);
  }
}

export class DbtSettings {
  private readonly json: Json;

  /** A root with no dbt_project.yml has the defaults. */
  constructor(private readonly root: string) {
    const path = join(root, PROJECT_FILE);
    this.json = isProjectFolder(root) ? parsed(path) : new Json({}, path);
  }

  get name(): string | undefined {
    return textAt(this.json, 'name');
  }

  get target(): string {
    const { DBT_ENGINE_TARGET_PATH, DBT_TARGET_PATH } = process.env;
    return this.located(DBT_ENGINE_TARGET_PATH || DBT_TARGET_PATH || textAt(this.json, 'target-path'), 'target');
  }

  get packages(): string {
    return this.located(textAt(this.json, 'packages-install-path'), 'dbt_packages');
  }

  get modelFolders(): string[] {
    const stated = textsAt(this.json, 'model-paths');
    return (stated.length > 0 ? stated : [undefined]).map((path) => this.located(path, 'models'));
  }

  /** What `var(name)` gives in a package, where that is a plain value. */
  variable(name: string, owner: string): string | undefined {
    const variables = this.json.optional('vars');
    const value = (variables?.optional(owner)?.optional(name) ?? variables?.optional(name))?.value;
    return ['string', 'number', 'boolean'].includes(typeof value) ? `${value}` : undefined;
  }

  private located(stated: string | undefined, fallback: string): string {
    const filled = stated?.replace(ENV_VAR, (tag, _, name, __, otherwise) => process.env[name] ?? otherwise ?? tag);
    const path = filled === undefined || filled.includes('{{') ? fallback : filled.replaceAll('\\', '/');
    return isAbsolute(path) ? path : join(this.root, path);
  }
}

/** The folder of the artifacts, given that folder or the project's. */
export const targetOf = (folder: string): string => (isProjectFolder(folder) ? new DbtSettings(folder).target : folder);
