import { changesOf, declaredFiles } from '../../catalog/described-tables.js';
import type { CatalogRelation, ViewDefinition } from '../../catalog/entries.js';
import { atNamedVersion, partNamed } from '../../catalog/iceberg/parts.js';
import { catalogName, DEFAULT_CATALOG, keyOf } from '../../catalog/names.js';
import { asRead } from '../../catalog/providers/hive.js';
import { asDelta } from '../../catalog/table-format.js';
import { nameWithin } from '../../catalog/view-names.js';
import { newAlias, newAttribute, project } from '../../ir/build.js';
import type { Attribute, NamedExpression } from '../../ir/expression.js';
import { buildsScans } from '../../ir/iceberg-table.js';
import type { LogicalPlan, Relation } from '../../ir/plan.js';
import { outputOf } from '../../ir/schema.js';
import type { Table } from '../../ir/table.js';
import { at, zip } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { mentioned, qualifiedName } from '../../support/names.js';
import { CHAR_VARCHAR_AS_STRING, READ_SIDE_CHAR_PADDING } from '../../support/settings/analysis.js';
import { type Span, spanText } from '../../support/source.js';
import { didYouMean } from '../../support/suggest.js';
import type { TableName } from '../../syntax/query.js';
import { memoize } from '../../tree/memo.js';
import { asNullable, type DataType, withoutCharTypes } from '../../types/data-type.js';
import { resolveRoot } from '../ctes/placement.js';
import { bodyEnvironment, type Environment, foldName, noteTemporary } from '../environment.js';
import { withMetadataColumn } from '../metadata-column.js';
import { subqueryAlias } from './aliases.js';
import { paddedOnRead } from './read-padding.js';
import { asViewBody } from './view-body.js';
import { viewColumns } from './view-columns.js';

const FILE_FORMATS = new Set(['parquet', 'orc', 'csv', 'json', 'text', 'xml', 'avro', 'delta']);

/** A temporary view over files is a table that is stored under a name of one part. */
function isTemporary(relation: CatalogRelation, name: readonly string[], env: Environment): boolean {
  if (relation.kind === 'view') return relation.view.temporary;
  return (
    name.length === 1 &&
    env.catalog.relation([env.view?.definition.database ?? env.catalog.currentDatabase, ...name]) !== relation
  );
}

export function findRelation({ name, span }: TableName, env: Environment): CatalogRelation {
  const relation = env.catalog.relation(nameWithin(env.view?.definition, name), env.view?.definition.database);
  if (relation && isTemporary(relation, name, env)) noteTemporary('view', name, env);
  if (relation) return relation;
  const part = partNamed(name, env.catalog, env.view?.definition.database, span);
  if (part) return { kind: 'table', table: part };
  const written = qualifiedName(name);
  const known = env.catalog.relationNames();
  const catalog = name.length === 3 ? catalogName(at(name, 0)) : DEFAULT_CATALOG;
  if (name.length > 3 || (catalog !== DEFAULT_CATALOG && !known.some((other) => other.startsWith(`${catalog}.`)))) {
    const message = `No table is named ${mentioned(name)}, nor any catalog \`${at(name, 0)}\` that could hold it.`;
    throw new SqlError('REQUIRES_SINGLE_PART_NAMESPACE', message, span);
  }
  if (name.length === 2 && FILE_FORMATS.has(at(name, 0).toLowerCase())) {
    const message = `The columns of the files at ${at(name, 1)} are not known; --infer guesses them from the query.`;
    throw new SqlError('PATH_NOT_FOUND', message, span);
  }
  const hint = didYouMean(written, [...(env.ctes?.names() ?? []), ...known]) || didYouMean(at(name, -1), known);
  throw new SqlError('TABLE_OR_VIEW_NOT_FOUND', `No table, view or CTE is named ${mentioned(name)}.${hint}`, span);
}

function readColumn(column: Attribute, declared: DataType, env: Environment): NamedExpression {
  if (env.context.settings.get(CHAR_VARCHAR_AS_STRING)) return column;
  const value = env.context.settings.get(READ_SIDE_CHAR_PADDING) ? paddedOnRead(column, declared, env.context) : column;
  const padded = value === column ? column : { ...newAlias(value, column.name, env.context), hasMetadata: true };
  if (declared.kind === 'char' || declared.kind === 'varchar') env.state.charTypes.set(padded.id, declared);
  // Spark adds the padding after it has resolved the references to CTEs.
  if (padded !== column) env.state.staleIds.set(padded.id, env.state.staleIds.get(column.id) ?? column.id);
  return padded;
}

/**
 * Spark analyzes a view by itself, where a table has the ids of its first read, and only then renews a table that the
 * statement has read before. The CTE references in the view keep the old ids.
 */
function noteRead(table: Table, output: readonly Attribute[], { state, view }: Environment): void {
  const first = state.firstReads.get(table);
  if (!first) state.firstReads.set(table, output);
  else if (view && !view.tables.has(table))
    for (const [own, old] of zip(output, first)) state.staleIds.set(own.id, old.id);
  view?.tables.add(table);
}

function withCachedIds(table: Table, output: Attribute[], { context, state }: Environment): Attribute[] {
  const key = keyOf(table.name);
  const ids = context.cachedIds.get(key);
  if (!ids || buildsScans(table) || [...state.firstReads.keys()].some(({ name }) => keyOf(name) === key)) return output;
  return output.map((column) => ({ ...column, id: ids.get(column.name) ?? column.id }));
}

function readTable(table: Table, span: Span, env: Environment): LogicalPlan {
  for (const assumption of table.assumptions ?? []) env.context.assume(assumption);
  const fresh = table.columns.map(({ name, type, nullable }) =>
    table.provider.keepsNotNull
      ? newAttribute(name, withoutCharTypes(type), nullable, env.context)
      : newAttribute(name, asNullable(withoutCharTypes(type)), true, env.context),
  );
  const output = withCachedIds(table, fresh, env);
  // Each read of a versioned table has ids of its own from the start.
  if (!table.provider.versioned) noteRead(table, output, env);
  const plain: Relation = { kind: 'Relation', table, output, span };
  const relation =
    env.offersMetadata && table.provider.scan !== 'hive' ? withMetadataColumn(plain, env.context) : plain;
  const columns = zip(output, table.columns).map(([column, { type }]) => readColumn(column, type, env));
  return columns.some(({ kind }) => kind === 'Alias') ? project(columns, relation) : relation;
}

/** The files behind a temporary view are in no catalog, so their relation has no name. */
const unnamed = memoize((table: Table): Table => ({ ...table, name: [] }));

function readView(view: ViewDefinition, span: Span, env: Environment): LogicalPlan {
  const name = qualifiedName(view.name);
  if (env.enclosing.includes(view)) throw new SqlError('RECURSIVE_VIEW', `The view \`${name}\` reads itself.`, span);
  const inner = { ...bodyEnvironment(view, span, env), view: { definition: view, tables: new Set<Table>() } };
  const body = resolveRoot(view.query, inner);
  const columns = viewColumns(view, outputOf(body), inner);
  const child = asViewBody(project(columns, body), view, view.query, span);
  return subqueryAlias(view.name, { kind: 'View', name: view.name, child });
}

/** Another version has other files, so it is another relation. `clause` tells it from the rest. */
function atVersion(table: Table, clause: Span): Table {
  const named = buildsScans(table) && atNamedVersion(table, clause);
  if (named) return named;
  const version = spanText(clause).toLowerCase().replace(/\s+/g, ' ');
  return { ...table, options: new Map(table.options).set('asOf', version) };
}

function noHistory({ name, span }: TableName): SqlError {
  const message = `${mentioned(name)} is not a table, so it has no earlier versions.`;
  return new SqlError('UNSUPPORTED_FEATURE.TIME_TRAVEL', message, span);
}

/** For a statement that needs `feature`, which plain files lack. */
export function takenForDelta(table: Table, feature: string, { catalog, context }: Environment): Table {
  if (!table.provider.mayBeDelta) return table;
  const name =
    table.name.length > 0
      ? qualifiedName(table.name.slice(table.name[1] === catalog.currentDatabase ? 2 : 1))
      : table.location;
  context.assume(`${name} is taken for a Delta table, since plain files have no ${feature}.`);
  return asDelta(table);
}

function withHistory(table: Table, { name, span, changes }: TableName, env: Environment): Table {
  const taken = takenForDelta(table, changes === undefined ? 'earlier versions' : 'change feed', env);
  if (changes !== undefined && buildsScans(taken))
    throw unsupported('table_changes on an Iceberg table; read its metadata table `changes`', span);
  if (changes !== undefined)
    env.context.assume(
      `The changes of ${qualifiedName(name)} are planned as a scan of files with the size of the table.`,
    );
  if (taken.provider.versioned) return taken;
  throw new SqlError(
    'UNSUPPORTED_FEATURE.TIME_TRAVEL',
    `The format of ${mentioned(name)} keeps no earlier versions.`,
    span,
  );
}

function readFiles(table: Table, unknown: string, span: Span, env: Environment): LogicalPlan {
  env.context.assume(`The files at ${table.location} are not read, so their ${unknown} assumed.`);
  return readTable(table, span, env);
}

export function resolveTableName(
  query: TableName,
  env: Environment,
  amend = (table: Table): Table => table,
): LogicalPlan {
  const { name, span, changes, declared } = query;
  if (declared?.complete) return readFiles(declaredFiles(query), 'size is', span, env);
  const timeTravel = query.timeTravel || changes !== undefined;
  const readCte = name.length === 1 && !query.stored ? env.ctes?.find(foldName(at(name, 0), env)) : undefined;
  if (readCte && timeTravel) throw noHistory(query);
  if (readCte) return subqueryAlias(name, readCte(span, env));
  // Text has one column wherever it lies. With no schema, partition columns may have been guessed beside it.
  if (declared && keyOf(name.slice(0, 1)) === 'text' && !env.catalog.relation(name))
    return readFiles(declaredFiles(query), 'size and lack of partitions are', span, env);
  const relation = findRelation(query, env);
  if (relation.kind === 'view' && timeTravel) throw noHistory(query);
  if (relation.kind === 'view') return readView(relation.view, span, env);
  if (query.timeTravel)
    env.context.assume(`An earlier version of ${qualifiedName(name)} is planned like the current one.`);
  const stored = timeTravel
    ? withHistory(relation.table, query, env)
    : asRead(amend(relation.table), env.context.settings);
  const version = query.timeTravel ? atVersion(stored, query.timeTravel) : stored;
  const table = changes === undefined ? version : changesOf(version, changes);
  if (table.name.length === 0) return readFiles(table, 'columns and size are', span, env);
  if (!isTemporary(relation, nameWithin(env.view?.definition, name), env))
    return subqueryAlias(table.name, readTable(table, span, env));
  return subqueryAlias(name, { kind: 'View', name, child: readTable(unnamed(table), span, env) });
}
