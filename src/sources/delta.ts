// The current schema and size of a Delta table, from its transaction log.

import { basename, join, resolve } from 'node:path';
import { newTable } from '../catalog/new-table.js';
import type { Table } from '../ir/table.js';
import { structFields } from '../parser/struct-json.js';
import { groupBy } from '../support/collections.js';
import { blaming, invalidFile, Json } from '../support/json.js';
import { list } from './files.js';
import { readRows } from './parquet-file.js';
import { tableNameOf } from './table-name.js';
import { MAX_TEXT_BYTES, readJson, readSource } from './text-file.js';

export const DELTA_LOG = '_delta_log';

interface LogFile {
  readonly path: string;
  readonly version: number;
  /** What follows the version in the file's name. */
  readonly suffix: string;
}

interface Snapshot {
  readonly metadata: Json;
  readonly sizeInBytes: bigint;
}

/** Newest first. */
function logFiles(log: string): LogFile[] {
  const files = list(log).files.flatMap((path) => {
    const [, version, suffix] = /^(\d{20})\.(.+)$/.exec(basename(path)) ?? [];
    return suffix ? [{ path, version: Number(version), suffix }] : [];
  });
  return files.reverse();
}

/** The files of the newest checkpoint that has all its parts. */
function latestCheckpoint(files: readonly LogFile[]): readonly LogFile[] {
  const partCount = ({ suffix }: LogFile): number => Number(/^checkpoint\.\d{10}\.(\d{10})\./.exec(suffix)?.[1] ?? 1);
  const candidates = files.filter(({ suffix }) => /^checkpoint\.(.+\.)?(parquet|json)$/.test(suffix));
  const groups = groupBy(candidates, (file) =>
    partCount(file) > 1 ? `${file.version}/${partCount(file)}` : file.path,
  );
  return [...groups.values()].find((parts) => parts.every((part) => partCount(part) === parts.length)) ?? [];
}

async function actionsIn(path: string): Promise<Json[]> {
  if (path.endsWith('.parquet')) return readRows(path, ['metaData', 'add', 'sidecar']);
  const lines = readSource(path, MAX_TEXT_BYTES).text.split('\n');
  return lines.filter((line) => line.trim()).map((line) => Json.parse(line, path));
}

/** Applies the files in order. */
async function replay(log: string, files: readonly LogFile[]): Promise<Snapshot> {
  const sizes = new Map<string, bigint>();
  let metadata: Json | undefined;
  const apply = async (path: string, followsSidecars: boolean): Promise<void> => {
    const actions = await actionsIn(path);
    const all = (kind: string): Json[] => actions.flatMap((action) => action.optional(kind) ?? []);
    // A commit that changes a file's deletion vector both removes and adds the file, in either order.
    for (const removed of all('remove')) sizes.delete(removed.get('path').text());
    for (const added of all('add')) sizes.set(added.get('path').text(), added.get('size').count());
    metadata = all('metaData').at(-1) ?? metadata;
    for (const sidecar of followsSidecars ? all('sidecar') : []) {
      await apply(join(log, '_sidecars', basename(sidecar.get('path').text())), false);
    }
  };
  for (const { path } of files) await apply(path, true);
  if (!metadata) throw invalidFile(log, 'No commit or checkpoint holds the schema of the table.');
  return { metadata, sizeInBytes: [...sizes.values()].reduce((sum, size) => sum + size, 0n) };
}

async function latestSnapshot(log: string): Promise<Snapshot> {
  const files = logFiles(log);
  const checkpoint = latestCheckpoint(files);
  const base = checkpoint[0]?.version ?? -1;
  const commits = files.filter(({ version, suffix }) => suffix === 'json' && version > base).reverse();

  // A checksum file sums up its version, which saves reading the log. Older ones hold no schema.
  const latest = commits.at(-1)?.version ?? base;
  const checksum = files.find(({ version, suffix }) => suffix === 'crc' && version >= latest);
  const summary = checksum && readJson(checksum.path);
  const [metadata, size] = [summary?.optional('metadata'), summary?.optional('tableSizeBytes')];
  if (metadata && size) return { metadata, sizeInBytes: size.count() };

  const gap = commits.findIndex(({ version }, index) => version !== base + 1 + index);
  if (gap >= 0) throw invalidFile(log, `Commit ${base + 1 + gap} is missing, and no checkpoint covers it.`);
  return replay(log, [...checkpoint, ...commits]);
}

export async function deltaTable(folder: string): Promise<Table> {
  const { metadata, sizeInBytes } = await latestSnapshot(join(folder, DELTA_LOG));
  const columns = structFields(Json.parse(metadata.get('schemaString').text(), metadata.file));
  const partitionColumns = metadata
    .optional('partitionColumns')
    ?.items()
    .map((name) => name.text());
  const description = { name: tableNameOf(folder), columns, partitionColumns, sizeInBytes };
  return blaming(metadata.file, () => newTable({ ...description, format: 'delta', location: resolve(folder) }));
}
