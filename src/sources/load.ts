import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { newTable } from '../catalog/new-table.js';
import type { Table } from '../ir/table.js';
import { structFields } from '../parser/struct-json.js';
import { compareText } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { blaming, invalidFile, Json } from '../support/json.js';
import type { Source } from '../support/source.js';
import { dbtTargetFolder } from './dbt.js';
import { dbtCatalogTables, isDbtCatalog } from './dbt-catalog.js';
import { DELTA_LOG, deltaTable } from './delta.js';
import { isFolder, type Listing, walkFolders } from './files.js';
import { isParquetFile, parquetFileTable, parquetFolderTables } from './parquet-table.js';
import { isPartitionFolder } from './partitions.js';
import { tableNameOf } from './table-name.js';
import { MAX_TEXT_BYTES, readSource } from './text-file.js';

export interface LoadedSchema {
  /** Statements still to be run, in order. */
  readonly ddl: Source[];
  readonly tables: Table[];
}

const DDL_FILE = /\.(sql|ddl|hql)$/i;
const JSON_FILE = /\.json$/i;

/** Undefined for JSON that is about something else. */
function jsonTables(path: string): Table[] | undefined {
  const { text } = readSource(path, MAX_TEXT_BYTES);
  // Data with one record per line is not valid JSON, but neither is it a damaged schema.
  if (!/"(fields|nodes|sources)"\s*:/.test(text)) return undefined;
  const json = Json.parse(text, path);
  if (isDbtCatalog(json)) return dbtCatalogTables(json);
  if (!json.optional('fields')) return undefined;
  const columns = structFields(json);
  return [blaming(path, () => newTable({ name: tableNameOf(path), columns }))];
}

async function loadFile(path: string): Promise<LoadedSchema> {
  if (isParquetFile(path)) return { ddl: [], tables: [await parquetFileTable(path)] };
  if (!JSON_FILE.test(path)) return { ddl: [readSource(path)], tables: [] };
  const tables = jsonTables(path);
  if (!tables) throw invalidFile(path, "This is neither dbt's catalog.json nor a StructType in JSON.");
  return { ddl: [], tables };
}

async function loadFolder(root: string): Promise<LoadedSchema> {
  const visited: [string, Listing][] = [];
  const isDelta = (folder: string): boolean => existsSync(join(folder, DELTA_LOG));
  // Names such as _temporary and _spark_metadata hold a writer's own files.
  const isSearched = (folder: string): boolean => !isPartitionFolder(folder) && !basename(folder).startsWith('_');
  walkFolders(root, (folder, listing) => {
    visited.push([folder, listing]);
    return isDelta(folder) ? [] : listing.folders.filter(isSearched);
  });
  const [ddl, tables]: [string[][], Table[][]] = [[], []];
  for (const [folder, listing] of visited) {
    if (isDelta(folder)) {
      tables.push([await deltaTable(folder)]);
      continue;
    }
    ddl.push(listing.files.filter((file) => DDL_FILE.test(file)));
    const described = listing.files.filter((file) => JSON_FILE.test(file) && !basename(file).startsWith('part-'));
    tables.push(
      described.flatMap((file) => jsonTables(file) ?? []),
      await parquetFolderTables(folder, listing),
    );
  }
  const loaded = {
    ddl: ddl
      .flat()
      .sort(compareText)
      .map((file) => readSource(file)),
    tables: tables.flat(),
  };
  if (loaded.ddl.length + loaded.tables.length > 0) return loaded;
  throw new SqlError('SCHEMA_NOT_FOUND_IN_PATH', `${root} holds no DDL, JSON schemas, Parquet files or Delta tables.`);
}

/** Reads whatever `path` holds: DDL, a dbt catalog, StructType JSON, Parquet or Delta, or a folder of these. */
export async function loadSchemaPath(path: string): Promise<LoadedSchema> {
  if (!isFolder(path)) return loadFile(path);
  if (basename(path) === DELTA_LOG) return loadFolder(dirname(path));
  const target = dbtTargetFolder(path);
  if (target === undefined) return loadFolder(path);
  const catalog = join(target, 'catalog.json');
  if (existsSync(catalog)) return loadFile(catalog);
  throw new SqlError('PATH_NOT_FOUND', `${catalog} does not exist. Run \`dbt docs generate\` to write it.`);
}
