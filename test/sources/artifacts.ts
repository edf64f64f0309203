import { join } from 'node:path';

export const DATA = join(__dirname, 'data');

export function structJson(columns) {
  return {
    type: 'struct',
    fields: Object.entries(columns).map(([name, type]) => ({ name, type, nullable: true, metadata: {} })),
  };
}

export function catalogNode(schema, name, columns, bytes?) {
  return {
    metadata: { type: 'table', schema, name, database: null },
    // Reversed, since the order of the keys means nothing.
    columns: Object.fromEntries(
      Object.entries(columns)
        .map(([name, type], index) => [name, { name, type, index }])
        .reverse(),
    ),
    stats: bytes ? { bytes: { id: 'bytes', label: 'bytes', value: bytes, include: true } } : {},
  };
}

/** The files of a Delta log, from `{ '3.json': [actions], '3.crc': … }`. */
export function deltaLog(table, files) {
  const entries = Object.entries(files).map(([name, content]) => [
    `${table}/_delta_log/${name.replace(/^\d+/, (version) => version.padStart(20, '0'))}`,
    Array.isArray(content) ? content.map((action) => JSON.stringify(action)).join('\n') : content,
  ]);
  return Object.fromEntries(entries);
}

export function deltaMetadata(columns, partitionColumns = []) {
  return {
    id: '1',
    format: { provider: 'parquet' },
    schemaString: JSON.stringify(structJson(columns)),
    partitionColumns,
  };
}
