import { basename, dirname, join } from 'node:path';
import { newTable } from '../catalog/new-table.js';
import type { Table } from '../ir/table.js';
import { structFields } from '../parser/struct-json.js';
import { compareText } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { blaming, invalidFile, Json } from '../support/json.js';
import type { Source } from '../support/source.js';
import { isDbtFolder } from './dbt/folders.js';
import { isFolder, type Listing, list, walkFolders } from './files.js';
import { isParquetFile, parquetFileTable, parquetFolderTables } from './tables/parquet-table.js';
import { isPartitionFolder } from './tables/partitions.js';
import { tableNameOf } from './tables/table-name.js';
import { MAX_TEXT_BYTES, readSource } from './text-file.js';

export interface LoadedSchema {
  /** Statements still to be run, in order. */
  readonly ddl: Source[];
  readonly tables: Table[];
  /** For dbt's catalog: the names of the tables, by the id of their node. */
  readonly catalogNames?: ReadonlyMap<string, readonly string[]>;
}

const DDL_FILE = /\.(sql|ddl|hql)$/i;
const JSON_FILE = /\.json$/i;
const DELTA_LOG = '_delta_log';
const ICEBERG_FOLDER = 'metadata';
const ICEBERG_FILE = /^(v\d+|\d+-[\w-]+|[\da-f-]{36})(\.gz)?\.metadata\.json(\.gz)?$/;

const isIcebergFile = (path: string): boolean => ICEBERG_FILE.test(basename(path));

async function readIceberg(metadataFiles: readonly string[]): Promise<Table> {
  return (await import('./tables/iceberg-table.js')).icebergTable(metadataFiles);
}

/** Reads a folder that is a Delta or Iceberg table. One that is both, as with UniForm, is written as Delta. */
function tableReader(folder: string, { folders }: Listing): (() => Promise<Table>) | undefined {
  const [log, metadata] = [join(folder, DELTA_LOG), join(folder, ICEBERG_FOLDER)];
  if (folders.includes(log)) return async () => (await import('./tables/delta-table.js')).deltaTable(log);
  const files = folders.includes(metadata) ? list(metadata).files.filter(isIcebergFile) : [];
  return files.length > 0 ? () => readIceberg(files) : undefined;
}

function isDbtCatalog(json: Json): boolean {
  const version = json.optional('metadata')?.optional('dbt_schema_version')?.value;
  if (typeof version === 'string') return version.includes('catalog');
  return json.optional('nodes') !== undefined || json.optional('sources') !== undefined;
}

/** Undefined for JSON that is about something else. */
async function jsonTables(path: string): Promise<Omit<LoadedSchema, 'ddl'> | undefined> {
  const { text } = readSource(path, MAX_TEXT_BYTES);
  // Data with one record per line is not valid JSON, but neither is it a damaged schema.
  if (!/"(fields|nodes|sources)"\s*:/.test(text)) return undefined;
  const json = Json.parse(text, path);
  if (isDbtCatalog(json)) return (await import('./dbt/catalog.js')).readDbtCatalog(json);
  if (!json.optional('fields')) return undefined;
  const columns = structFields(json);
  return { tables: [blaming(path, () => newTable({ name: tableNameOf(path), columns }))] };
}

async function loadFile(path: string): Promise<LoadedSchema> {
  if (isIcebergFile(path)) return { ddl: [], tables: [await readIceberg([path])] };
  if (isParquetFile(path)) return { ddl: [], tables: [await parquetFileTable(path)] };
  if (!JSON_FILE.test(path)) return { ddl: [readSource(path)], tables: [] };
  const found = await jsonTables(path);
  if (!found) throw invalidFile(path, "This is neither dbt's catalog.json nor a StructType in JSON.");
  return { ddl: [], ...found };
}

async function loadFolder(root: string): Promise<LoadedSchema> {
  const visited: [string, Listing, ReturnType<typeof tableReader>][] = [];
  // Names such as _temporary and _spark_metadata hold a writer's own files.
  const isSearched = (folder: string): boolean => !isPartitionFolder(folder) && !basename(folder).startsWith('_');
  walkFolders(root, (folder, listing) => {
    const readTable = tableReader(folder, listing);
    visited.push([folder, listing, readTable]);
    return readTable ? [] : listing.folders.filter(isSearched);
  });
  const [ddl, tables]: [string[][], Table[][]] = [[], []];
  for (const [folder, listing, readTable] of visited) {
    if (readTable) {
      tables.push([await readTable()]);
      continue;
    }
    ddl.push(listing.files.filter((file) => DDL_FILE.test(file)));
    const described = listing.files.filter((file) => JSON_FILE.test(file) && !basename(file).startsWith('part-'));
    for (const file of described) tables.push((await jsonTables(file))?.tables ?? []);
    tables.push(await parquetFolderTables(folder, listing));
  }
  const loaded = {
    ddl: ddl
      .flat()
      .sort(compareText)
      .map((file) => readSource(file)),
    tables: tables.flat(),
  };
  if (loaded.ddl.length + loaded.tables.length > 0) return loaded;
  throw new SqlError(
    'SCHEMA_NOT_FOUND_IN_PATH',
    `${root} holds no DDL, JSON schemas, or Parquet, Delta or Iceberg tables.`,
  );
}

/** Reads whatever `path` holds: DDL, a dbt catalog, StructType JSON, Parquet, Delta or Iceberg, or a folder of these. */
export async function loadSchemaPath(path: string): Promise<LoadedSchema> {
  if (!isFolder(path)) return loadFile(path);
  if (basename(path) === DELTA_LOG) return loadFolder(dirname(path));
  const metadataFiles = list(path).files.filter(isIcebergFile);
  if (metadataFiles.length > 0) return { ddl: [], tables: [await readIceberg(metadataFiles)] };
  if (!isDbtFolder(path)) return loadFolder(path);
  return loadFile((await import('./dbt/catalog.js')).catalogOf(path));
}
