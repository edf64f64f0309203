// catalog.json, which describes the tables and views that existed when it was written.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asGuessed } from '../../catalog/guessed.js';
import { newTable } from '../../catalog/new-table.js';
import type { Table, TableColumn } from '../../ir/table.js';
import { parseDataType } from '../../parser/parse.js';
import { SqlError } from '../../support/errors.js';
import { blaming, type Json } from '../../support/json.js';
import { qualifiedName, quoteIfNeeded } from '../../support/names.js';
import { listed } from '../../support/text.js';
import { arrayType, type DataType, mapType, STRING, structType } from '../../types/data-type.js';
import { formatOf } from './creation.js';
import { Manifest } from './manifest.js';
import { targetOf } from './settings.js';
import { textAt } from './values.js';

export interface DbtCatalog {
  readonly tables: Table[];
  /** Of the tables, by the id of their node. */
  readonly catalogNames: Map<string, readonly string[]>;
}

/** dbt-spark names a nested type without saying what is in it, and Databricks cuts a long one short. */
const BARE_TYPES = new Map<string, DataType>([
  ['array', arrayType(STRING)],
  ['map', mapType(STRING, STRING)],
  ['struct', structType([])],
]);
const STORED_KINDS: readonly unknown[] = [
  'table',
  'incremental',
  'snapshot',
  'seed',
  'materialized_view',
  'streaming_table',
];

function statedType(text: string): DataType | undefined {
  try {
    return BARE_TYPES.has(text.toLowerCase()) ? undefined : parseDataType(text);
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

/** Spark has no level above the schema, so dbt-spark leaves `database` out or repeats the schema there. */
function namesOf(metadata: Json, hasCatalogs: boolean | undefined): string[][] {
  const [schema, name] = [metadata.get('schema').text(), metadata.get('name').text()];
  const database = metadata.optional('database')?.text();
  if (!database || (database === schema && hasCatalogs === false)) return [[schema, name]];
  return [[database, schema, name], ...(database === schema && hasCatalogs === undefined ? [[schema, name]] : [])];
}

function sizeOf(node: Json): bigint | undefined {
  const value = node.optional('stats')?.optional('bytes')?.optional('value')?.value;
  const digits =
    typeof value === 'number' || typeof value === 'string' ? /^\d+(?=$|\.\d*$| bytes)/.exec(`${value}`) : null;
  return digits ? BigInt(digits[0]) : undefined;
}

class TableReader {
  /** Columns share their types, which saves a large catalog most of its time and memory. */
  private readonly types = new Map<string, DataType | undefined>();

  constructor(private readonly manifest: Manifest | undefined) {}

  tableOf(id: string, node: Json, name: readonly string[]): Table {
    const [assumptions, vague]: [string[], string[]] = [[], []];
    const columns = node
      .get('columns')
      .entries()
      .map(([key, column], position) => ({ key, column, index: Number(column.optional('index')?.count() ?? position) }))
      .sort((a, b) => a.index - b.index)
      .map(({ key, column }): TableColumn => {
        const [columnName, text] = [column.optional('name')?.text() ?? key, column.get('type').text()];
        const type = this.typeOf(text);
        if (type) return { name: columnName, type, nullable: true };
        // One odd column should not make the whole catalog unusable.
        vague.push(`${quoteIfNeeded(columnName)} (${text.slice(0, 40)})`);
        const bare = BARE_TYPES.get(/^\w*/.exec(text.toLowerCase())?.[0] ?? '');
        return asGuessed({ name: columnName, type: bare ?? STRING, nullable: true });
      });
    if (vague.length > 0)
      assumptions.push(`dbt's catalog gives no whole type for ${listed(vague)} in ${qualifiedName(name)}.`);
    const kind = textAt(node.optional('metadata'), 'type')?.toLowerCase();
    if (kind === 'view')
      assumptions.push(`${qualifiedName(name)} is a view whose SQL is not at hand, so it is planned as a table.`);
    const description = { name, columns, format: this.formatOf(id, kind), sizeInBytes: sizeOf(node), assumptions };
    return blaming(node.file, () => newTable(description));
  }

  private typeOf(text: string): DataType | undefined {
    if (!this.types.has(text)) this.types.set(text, statedType(text));
    return this.types.get(text);
  }

  private formatOf(id: string, kind: string | undefined): string | undefined {
    const { manifest } = this;
    const node = manifest?.nodes.get(id);
    // Unity Catalog has no managed table of plain files.
    if (!manifest || !node || !STORED_KINDS.includes(node.materialized))
      return kind === 'managed' ? 'delta' : undefined;
    return formatOf(manifest.details(node).optional('config'), manifest.isDatabricks);
  }
}

/** The catalog's path, given a project or its target folder. */
export function catalogOf(folder: string): string {
  const path = join(targetOf(folder), 'catalog.json');
  if (existsSync(path)) return path;
  throw new SqlError('PATH_NOT_FOUND', `${path} does not exist. Run \`dbt docs generate\` to write it.`);
}

/** Relations listed without columns, as some adapters list them, are left out so that they can be guessed. */
export function readDbtCatalog(catalog: Json): DbtCatalog {
  const path = join(dirname(catalog.file), 'manifest.json');
  const manifest = existsSync(path) ? Manifest.open(path) : undefined;
  const hasCatalogs =
    manifest?.isDatabricks || (textAt(manifest?.metadata, 'adapter_type') === 'spark' ? false : undefined);
  const reader = new TableReader(manifest);
  const found: DbtCatalog = { tables: [], catalogNames: new Map() };
  for (const [id, node] of ['sources', 'nodes'].flatMap((section) => catalog.optional(section)?.entries() ?? [])) {
    for (const name of node.optional('columns')?.entries().length ? namesOf(node.get('metadata'), hasCatalogs) : []) {
      const table = reader.tableOf(id, node, name);
      found.tables.push(table);
      found.catalogNames.set(id, table.name);
    }
  }
  return found;
}
