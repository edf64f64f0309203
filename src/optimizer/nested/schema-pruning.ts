// Makes a scan read only the struct fields that the projections and filters above it use.
//
//   Before                                  After
//   Project [s.a]                           Project [s.a]
//   +- Relation [s: struct<a:int,b:int>]    +- Relation [s: struct<a:int>]

import { andAll, filter, project } from '../../ir/build.js';
import { type Attribute, type Call, type Expression, isSubquery } from '../../ir/expression.js';
import { expressionTree, mapExpressionChildren } from '../../ir/expression-tree.js';
import { type FunctionName, isFunction } from '../../ir/function-names.js';
import { buildsScans } from '../../ir/iceberg-table.js';
import type { LogicalPlan, Relation } from '../../ir/plan.js';
import { mapNamed } from '../../ir/plan-tree.js';
import { isFoldable, referencesOf } from '../../ir/properties.js';
import { fieldOf, typeOf } from '../../ir/schema.js';
import { at, groupBy, partition, zip } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import type { Profile } from '../../support/releases/profile.js';
import { NESTED_SCHEMA_PRUNING } from '../../support/settings/subqueries.js';
import { arrayType, type DataType, itemOf, structType } from '../../types/data-type.js';
import type { Rule } from '../rule.js';
import { scanOperation } from '../shared/scan-operation.js';
import { countLeaves, isFieldAccess } from './nested-fields.js';

/** A use of a column, which needs only the fields in `type`. */
interface Read {
  readonly id: number;
  readonly type: DataType;
  /** A null test, for which any one field will do. */
  readonly optional?: boolean;
}

const LOOKUPS: readonly FunctionName[] = ['GetArrayItem', 'GetMapValue', 'element_at'];

/** Takes an element, an entry, the keys or the values, in a way that does not depend on the row. */
function takesPart({ fn, args }: Call): boolean {
  return isFunction(fn, ...LOOKUPS) ? isFoldable(at(args, 1)) : isFunction(fn, 'map_values', 'map_keys');
}

/** What is needed of the array or map that `call` looks into, if `needed` is what is needed of its result. */
function neededOfContainer(call: Call, needed: DataType): DataType {
  const container = typeOf(at(call.args, 0));
  if (container.kind === 'array') return { ...container, element: needed };
  if (container.kind !== 'map') return container;
  if (isFunction(call.fn, 'map_keys')) return { ...container, key: itemOf(needed) };
  return { ...container, value: isFunction(call.fn, 'map_values') ? itemOf(needed) : needed };
}

/** What the lambda of `transform` or `filter` needs of an element, or undefined if it uses one whole. */
function neededByLambda({ args }: Call, spark: Profile): DataType[] | undefined {
  const lambda = at(args, 1);
  const element = lambda.kind === 'Lambda' ? at(lambda.parameters, 0) : undefined;
  if (lambda.kind !== 'Lambda' || element?.type.kind !== 'struct') return undefined;
  const asColumn = (e: Expression): Expression =>
    e.kind === 'LambdaVariable' && e.id === element.id ? { ...e, kind: 'Attribute', qualifier: [] } : e;
  const reads = readsOf(expressionTree.transformUp(lambda.body, asColumn), spark);
  const types = reads.filter(({ id, optional }) => id === element.id && !optional).map(({ type }) => type);
  return types.includes(element.type) ? undefined : types;
}

/** Follows a function that passes elements on. Its type stays as it was, which no plan shows. */
function readThroughArray(call: Call, needed: DataType, spark: Profile): Read | undefined {
  if (!spark.has('prunesFieldsThroughLambdas') || call.type.kind !== 'array') return undefined;
  if (isFunction(call.fn, 'slice', 'reverse', 'shuffle')) return readThrough(at(call.args, 0), needed, spark);
  const own = isFunction(call.fn, 'transform', 'filter') ? neededByLambda(call, spark) : undefined;
  const parts = own && isFunction(call.fn, 'filter') ? [...own, itemOf(needed)] : own;
  if (!parts?.length) return undefined;
  const array = at(call.args, 0);
  return readThrough(array, arrayType(narrowed(itemOf(typeOf(array)), parts)), spark);
}

/** Follows a chain of extractions down to its column. */
function readThrough(e: Expression, needed: DataType, spark: Profile): Read | undefined {
  if (e.kind === 'Attribute') return { id: e.id, type: needed };
  if (e.kind === 'Call')
    return takesPart(e)
      ? readThrough(at(e.args, 0), neededOfContainer(e, needed), spark)
      : readThroughArray(e, needed, spark);
  if (e.kind === 'GetStructField') return readThrough(e.child, structType([{ ...fieldOf(e), type: needed }]), spark);
  if (e.kind !== 'GetArrayStructFields') return undefined;
  return readThrough(e.child, arrayType(structType([{ ...fieldOf(e), type: itemOf(needed) }])), spark);
}

/** What the functions in a chain read besides the column at its end. */
function besideChain(e: Expression): readonly Expression[] {
  const [next, ...others] = expressionTree.children(e);
  return next ? [...others, ...besideChain(next)] : [];
}

function readsOf(e: Expression, spark: Profile): Read[] {
  const readsOfAll = (parts: readonly Expression[]): Read[] => parts.flatMap((part) => readsOf(part, spark));
  const tested = e.kind === 'IsNull' || e.kind === 'IsNotNull' ? e.child : e;
  const read = readThrough(tested, typeOf(tested), spark);
  if (read) return [{ ...read, optional: tested !== e }, ...readsOfAll(besideChain(tested))];
  return readsOfAll(isSubquery(e) ? [...referencesOf(e)] : expressionTree.children(e));
}

/** `whole` with only the fields that occur in one of `parts`, in their original order. */
function narrowed(whole: DataType, parts: readonly DataType[]): DataType {
  if (whole.kind === 'array') return { ...whole, element: narrowed(whole.element, parts.map(itemOf)) };
  if (whole.kind === 'map') {
    const maps = parts.filter((part) => part.kind === 'map');
    const [keys, values] = [maps.map(({ key }) => key), maps.map(({ value }) => value)];
    return { ...whole, key: narrowed(whole.key, keys), value: narrowed(whole.value, values) };
  }
  if (whole.kind !== 'struct') return whole;
  const used = groupBy(
    parts.flatMap((part) => (part.kind === 'struct' ? part.fields : [])),
    ({ name }) => name,
  );
  return structType(
    whole.fields.flatMap((field) => {
      const types = used.get(field.name)?.map(({ type }) => type);
      return types ? [{ ...field, type: narrowed(field.type, types) }] : [];
    }),
  );
}

function narrowedColumn(column: Attribute, reads: readonly Read[] | undefined): Attribute {
  if (!reads) return column;
  const [optional, required] = partition(reads, (read) => read.optional === true);
  const isAnswered = (test: Read): boolean =>
    required.some(({ type }) => countLeaves(narrowed(column.type, [test.type, type])) === countLeaves(test.type));
  const needed = [...required, ...optional.filter((test) => !isAnswered(test))];
  const type = narrowed(
    column.type,
    needed.map((read) => read.type),
  );
  return countLeaves(type) < countLeaves(column.type) ? { ...column, type } : column;
}

function partType({ fn, args, type }: Call): DataType {
  const container = typeOf(at(args, 0));
  if (container.kind !== 'map') return itemOf(container);
  if (isFunction(fn, ...LOOKUPS) || type.kind !== 'array') return container.value;
  return { ...type, element: isFunction(fn, 'map_keys') ? container.key : container.value };
}

/** Adapts field positions and types to the narrowed columns. Names take the table's spelling. */
function overNarrowed(root: Expression, columns: ReadonlyMap<number, Attribute>, spark: Profile): Expression {
  const walk = (e: Expression): Expression => {
    if (e.kind === 'Attribute') {
      const column = columns.get(e.id);
      return column ? { ...e, name: column.name, type: column.type } : e;
    }
    const next = mapExpressionChildren(e, walk);
    if (next.kind === 'Call' && takesPart(next)) return { ...next, type: partType(next) };
    if (!isFieldAccess(e) || !isFieldAccess(next) || !readThrough(e, typeOf(e), spark)) return next;
    const struct = itemOf(typeOf(next.child));
    const ordinal = struct.kind === 'struct' ? struct.fields.findIndex(({ name }) => name === fieldOf(e).name) : -1;
    return { ...next, ordinal, name: next.kind === 'GetStructField' ? undefined : next.name };
  };
  return walk(root);
}

/** Only Parquet and ORC can skip fields, but `_metadata`, which follows the table's columns, is not read from the file. */
function canNarrow({ table }: Relation, position: number): boolean {
  if (table.provider.scan === 'hive') return false;
  return table.format === 'parquet' || table.format === 'orc' || position >= table.columns.length;
}

export function withNarrowedFields(plan: LogicalPlan, { settings, spark }: Context): LogicalPlan {
  const { projects, filters, stayUpFilters, leaf } = scanOperation(plan);
  if (leaf.kind !== 'Relation' || !settings.get(NESTED_SCHEMA_PRUNING)) return plan;
  const lowest = andAll(filters);
  const conditions = lowest ? [lowest, ...stayUpFilters] : stayUpFilters;
  const reads = groupBy(
    [...projects, ...conditions].flatMap((e) => readsOf(e, spark)),
    ({ id }) => id,
  );
  const output = leaf.output.map((column, position) =>
    canNarrow(leaf, position) ? narrowedColumn(column, reads.get(column.id)) : column,
  );
  if (zip(output, leaf.output).every(([a, b]) => a === b)) return plan;
  const columns = new Map(output.map((column) => [column.id, column]));
  const input = conditions.reduce<LogicalPlan>((child, e) => filter(overNarrowed(e, columns, spark), child), {
    ...leaf,
    output,
  });
  const list = mapNamed(projects, (e) => overNarrowed(e, columns, spark));
  return project(
    zip(list, projects).map(([column, { name }]) => ({ ...column, name })),
    input,
  );
}

export const schemaPruning: Rule = {
  name: 'SchemaPruning',
  order: 'topDown',
  needs: ['GetStructField', 'GetArrayStructFields'],
  rewrite(plan, context) {
    const { leaf } = scanOperation(plan);
    // Such a table narrows its fields as it builds its scan.
    return leaf.kind === 'Relation' && buildsScans(leaf.table) ? plan : withNarrowedFields(plan, context);
  },
};
