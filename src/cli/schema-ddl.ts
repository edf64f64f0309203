// Catalog entries as the DDL that declares them.
import type { DeclaredTableFunction, ScalarFunction, ViewDefinition } from '../catalog/entries.js';
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from '../catalog/names.js';
import type { Table } from '../ir/table.js';
import { splitStatements } from '../parser/parse.js';
import { SIZE_PROPERTY } from '../session/commands/create-table.js';
import { qualifiedName, quoteIfNeeded } from '../support/names.js';
import { type Source, type Span, spanText } from '../support/source.js';
import type { Name } from '../syntax/expression.js';
import type { Field } from '../types/data-type.js';
import { typeSql } from '../types/type-text.js';

function quoted(text: string): string {
  return `'${text.replace(/['\\{]/g, '\\$&')}'`;
}

function nameList(names: readonly string[]): string {
  return `(${names.map(quoteIfNeeded).join(', ')})`;
}

function shortName(name: Name): string {
  if (name.length < 3 || name[0] !== DEFAULT_CATALOG) return qualifiedName(name);
  return qualifiedName(name.slice(name[1] === DEFAULT_DATABASE ? 2 : 1));
}

function fieldText({ name, type }: Field): string {
  return `${quoteIfNeeded(name)} ${typeSql(type)}`;
}

export function tableDdl(table: Table, name = table.name): string {
  const { partitionColumns, bucketing, options, sizeInBytes } = table;
  const columns = table.columns.map(
    (column) => `  ${fieldText(column)}${column.defaultValue ? ` DEFAULT ${spanText(column.defaultValue.span)}` : ''}`,
  );
  const sorted = bucketing?.sortColumns.length ? ` SORTED BY ${nameList(bucketing.sortColumns)}` : '';
  const lines = [
    `CREATE TABLE ${shortName(name)} (\n${columns.join(',\n')}\n) USING ${table.format}`,
    options.size > 0 && `OPTIONS (${[...options].map((option) => option.map(quoted).join(' = ')).join(', ')})`,
    partitionColumns.length > 0 && `PARTITIONED BY ${nameList(partitionColumns)}`,
    bucketing && `CLUSTERED BY ${nameList(bucketing.columns)}${sorted} INTO ${bucketing.count} BUCKETS`,
    !table.location.startsWith('file:/warehouse/') && `LOCATION ${quoted(table.location)}`,
    sizeInBytes !== undefined && `TBLPROPERTIES (${quoted(SIZE_PROPERTY)} = '${sizeInBytes}')`,
  ];
  return `${lines.filter(Boolean).join('\n')};\n`;
}

const statements = new WeakMap<Source, readonly Span[]>();

/** Views and SQL functions are printed as they were written: by the statement in which their body lies. */
function statementAround({ source, start }: Span): string {
  const spans = statements.get(source) ?? splitStatements(source);
  statements.set(source, spans);
  const whole = spans.findLast((span) => span.start <= start);
  return whole ? `${spanText(whole).replace(/^alter/i, 'CREATE')};\n` : '';
}

function inDatabase(database: string | undefined, ddl: string): string {
  if (database === undefined || database === DEFAULT_DATABASE) return ddl;
  return `USE ${quoteIfNeeded(database)};\n${ddl}USE ${DEFAULT_DATABASE};\n`;
}

export function viewDdl({ query, database }: ViewDefinition): string {
  return inDatabase(database, statementAround(query.span));
}

/** Undefined for a function that only an extension can define. A Python function's parameters change no plan. */
export function functionDdl(fn: ScalarFunction | DeclaredTableFunction): string | undefined {
  if (fn.kind === 'custom') return undefined;
  if (fn.kind === 'sql' || fn.kind === 'sqlTable') return inDatabase(fn.name[1], statementAround(fn.body.span));
  const returns =
    fn.kind === 'python' ? typeSql(fn.returns) : fn.columns && `TABLE (${fn.columns.map(fieldText).join(', ')})`;
  if (!returns) return undefined;
  const head = `CREATE ${fn.name.length === 1 ? 'TEMPORARY ' : ''}FUNCTION ${shortName(fn.name)}()`;
  return `${head} RETURNS ${returns} LANGUAGE PYTHON ${fn.deterministic ? '' : 'NOT '}DETERMINISTIC AS $$ $$;\n`;
}
