// The session that every file of a project starts from.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PLAIN_TABLES } from '../catalog/table-format.js';
import type { Table } from '../ir/table.js';
import type { Result } from '../report/result.js';
import type { Extension } from '../session/extensions.js';
import { errorResult, messageOf } from '../session/failure.js';
import { Session } from '../session/session.js';
import { type LoadedSchema, loadSchemaPath } from '../sources/load.js';
import { isRecord } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import type { ProjectSpec } from './spec.js';

const isExtension = (value: unknown): value is Extension => typeof value === 'function';

async function loadExtension(path: string): Promise<Extension> {
  const failure = (problem: string): SqlError =>
    new SqlError('EXTENSION_FAILED', `The extension ${path} cannot be loaded: ${problem}`);
  if (process.getBuiltinModule('node:sea').isSea())
    throw failure('the standalone executable takes no extensions. Install the npm package to use them.');
  const module: unknown = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw failure(messageOf(error));
  });
  if (isRecord(module) && isExtension(module.default)) return module.default;
  throw failure('its default export must be a function.');
}

export async function buildSession(spec: ProjectSpec, hasSchema: boolean): Promise<Session> {
  const builder = Session.builder().infer(spec.infer || !hasSchema);
  if (spec.spark !== undefined) builder.spark(spec.spark);
  for (const [key, value] of spec.settings) builder.config(key, value);
  for (const [name, value] of spec.variables) builder.variable(name, value);
  for (const [table, bytes] of spec.sizes) builder.size(table, bytes);
  for (const [table, columns] of spec.partitionedBy) builder.partitionedBy(table, columns);
  if (spec.now !== undefined) builder.now(spec.now);
  if (spec.isolated) builder.config(PLAIN_TABLES.key, 'true');
  if (spec.steady) builder.steadyClock(spec.isolated ?? false);
  for (const path of spec.extensions) builder.withExtensions(await loadExtension(path), path);
  return builder.build();
}

export interface Schemas {
  /** The full paths of the DDL files. */
  readonly schemaFiles: ReadonlySet<string>;
  /** The names under which dbt's catalogs list nodes, by id. */
  readonly catalogNames: ReadonlyMap<string, readonly string[]>;
  readonly failures: readonly Result[];
}

/** A path overrides what those before it say of a table. The size in dbt's catalog stays, if it states none. */
export async function loadSchemas(session: Session, paths: readonly string[]): Promise<Schemas> {
  const schemaFiles = new Set<string>();
  const catalogNames = new Map<string, readonly string[]>();
  const listed: Table[] = [];
  const failures: Result[] = [];
  const { relations } = session.catalog.metastore;
  const { catalogManager: place } = session;
  const home = { currentCatalog: place.currentCatalog, currentDatabase: place.currentDatabase };
  let used = home;
  for (const path of paths) {
    const loaded = await loadSchemaPath(path).catch((error: unknown): LoadedSchema => {
      failures.push({ version: 1, file: path, error: errorResult(error) });
      return { tables: [], ddl: [] };
    });
    const earlier = new Set(relations.values());
    for (const table of loaded.tables) session.catalog.addTable(table);
    for (const table of loaded.catalogNames ? loaded.tables : []) listed.push(table);
    for (const [id, name] of loaded.catalogNames ?? []) catalogNames.set(id, name);
    for (const source of loaded.ddl) {
      schemaFiles.add(resolve(source.name));
      const span = { source, start: 0, end: source.text.length };
      for (const failure of session.load([{ kind: 'sql', span }], (relation) => earlier.has(relation)))
        failures.push(failure);
      // A USE holds for the rest of its own schema file, and the last one also for the queries.
      const { currentCatalog, currentDatabase } = place;
      if (currentCatalog !== home.currentCatalog || currentDatabase !== home.currentDatabase)
        used = { currentCatalog, currentDatabase };
      Object.assign(place, home);
    }
  }
  Object.assign(place, used);
  for (const { name, sizeInBytes } of listed.toReversed()) {
    const last = relations.get(name);
    if (last?.kind === 'table' && last.table.sizeInBytes === undefined && sizeInBytes !== undefined)
      session.catalog.addTable({ ...last.table, sizeInBytes });
  }
  return { schemaFiles, catalogNames, failures };
}
