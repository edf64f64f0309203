import { basename, relative, resolve, sep } from 'node:path';
import { newTable } from '../catalog/new-table.js';
import type { Table } from '../ir/table.js';
import { at } from '../support/collections.js';
import { blaming } from '../support/json.js';
import { type Field, sameType, structType } from '../types/data-type.js';
import { fileSize, type Listing, walkFolders } from './files.js';
import { parquetColumns } from './parquet-schema.js';
import { isPartitionFolder, partitionColumns } from './partitions.js';
import { tableNameOf } from './table-name.js';

/** The names that Spark, Hive, Arrow and DuckDB give to the pieces of a table. */
const PIECE = /^(part[-_.]?\d|data([-_]?\d+)?\.|\d+[-_.]|[\da-f]{8}-?[\da-f]{4})/i;

export function isParquetFile(path: string): boolean {
  return /^(?!_).*\.(parquet|parq)$/i.test(basename(path));
}

async function tableOf(path: string, files: readonly string[], partitions: readonly Field[]): Promise<Table> {
  const partitionNames = partitions.map(({ name }) => name);
  const lowered = new Set(partitionNames.map((name) => name.toLowerCase()));
  // Spark also takes the columns from one file, unless it is told to merge schemas.
  const stored = await parquetColumns(at(files, 0));
  const columns = [...stored.filter(({ name }) => !lowered.has(name.toLowerCase())), ...partitions];
  const sizeInBytes = files.reduce((sum, file) => sum + BigInt(fileSize(file)), 0n);
  const description = { name: tableNameOf(path), columns, partitionColumns: partitionNames, sizeInBytes };
  return blaming(path, () => newTable({ ...description, location: resolve(path) }));
}

export function parquetFileTable(path: string): Promise<Table> {
  return tableOf(path, [path], []);
}

async function arePiecesOfOneTable(files: readonly string[]): Promise<boolean> {
  if (files.some((file) => PIECE.test(basename(file)))) return true;
  if (files.length < 2) return false;
  const first = structType(await parquetColumns(at(files, 0)));
  for (const file of files.slice(1)) if (!sameType(first, structType(await parquetColumns(file)))) return false;
  return true;
}

/** The table that `folder` is, or one for each Parquet file in it when they have nothing to do with each other. */
export async function parquetFolderTables(folder: string, listing: Listing): Promise<Table[]> {
  const [groups, paths]: [string[][], string[][]] = [[], []];
  walkFolders(folder, (current, { files, folders }) => {
    const data = files.filter(isParquetFile);
    if (data.length > 0) {
      groups.push(data);
      paths.push(current === folder ? [] : relative(folder, current).split(sep));
    }
    return folders.filter(isPartitionFolder);
  });
  const files = groups.flat();
  if (files.length === 0) return [];
  if (listing.folders.some(isPartitionFolder) || (await arePiecesOfOneTable(files))) {
    return [await tableOf(folder, files, partitionColumns(folder, paths))];
  }
  const tables: Table[] = [];
  for (const file of files) tables.push(await parquetFileTable(file));
  return tables;
}
