// A TABLE argument becomes operators that arrange its rows and wrap each in a struct, which the function then reads
// through a lateral join.
import type { TableFunctionShape } from '../../catalog/entries.js';
import { namedStruct } from '../../functions/known.js';
import { ascending, newAlias, project } from '../../ir/build.js';
import type { Expression, NamedExpression, SortOrder } from '../../ir/expression.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { outputOf, toAttribute } from '../../ir/schema.js';
import { parseExpression } from '../../parser/parse.js';
import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { TableExpr } from '../../syntax/expression.js';
import { checkPlainExpression } from '../checks/clauses.js';
import { resolveRoot } from '../ctes/placement.js';
import type { Environment } from '../environment.js';
import { sortOrder } from '../expressions/arguments.js';
import { aliasOf } from '../expressions/naming.js';
import { resolveExpression } from '../expressions/resolve.js';
import { scopeOver } from '../expressions/scope.js';
import { sortBy } from '../select/order.js';

export interface TableArgument {
  readonly plan: LogicalPlan;
  readonly singlePartition: boolean;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortOrder[];
  /** What the function asks to be given in place of the table's columns. */
  readonly select: readonly NamedExpression[];
  readonly span: Span;
}

export function resolveTableArgument(table: TableExpr, env: Environment): TableArgument {
  const { query, singlePartition, span } = table;
  const plan = resolveRoot(query, { ...env, outer: undefined });
  const scope = scopeOver({ plan }, { ...env, outer: undefined });
  // The rows are also sorted by these keys.
  const partitionBy = table.partitionBy.map(
    (key) => sortOrder(resolveExpression(key, scope), { ascending: true, nullsFirst: true, span: key.span }).child,
  );
  const orderBy = table.orderBy.map((item) => sortOrder(resolveExpression(item.child, scope), item));
  for (const key of [...partitionBy, ...orderBy]) checkPlainExpression(key, 'a TABLE argument', span);
  return { plan, singlePartition, partitionBy, orderBy, select: [], span };
}

export function hasRequirements({ singlePartition, partitionBy, orderBy, select }: TableFunctionShape): boolean {
  return Boolean(singlePartition || partitionBy?.length || orderBy?.length || select?.length);
}

export function invalidRequirements(name: string, problem: string): SqlError {
  return new SqlError('TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INVALID', `\`${name}\` ${problem}.`);
}

/** Adds what the function itself demands of its table. */
export function withRequirements(
  table: TableArgument,
  shape: TableFunctionShape,
  name: string,
  env: Environment,
): TableArgument {
  const { singlePartition = false, partitionBy = [], orderBy = [], select = [] } = shape;
  const partitions = singlePartition || partitionBy.length > 0;
  if (singlePartition && partitionBy.length > 0)
    throw invalidRequirements(name, 'asks for both one partition and keys');
  if (orderBy.length > 0 && !partitions) throw invalidRequirements(name, 'asks for an order but no partitioning');
  if (partitions && (table.singlePartition || table.partitionBy.length > 0)) {
    const message = `\`${name}\` partitions its table itself, so the call cannot.`;
    throw new SqlError('TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INCOMPATIBLE_WITH_CALL', message, table.span);
  }
  const scope = scopeOver(table, { ...env, outer: undefined });
  const resolve = (text: string): Expression => resolveExpression(parseExpression(text), scope);
  const selected = select.map(({ expression, alias }) => {
    const value = resolve(expression);
    if (alias) return aliasOf(value, alias, env);
    if (value.kind === 'Attribute') return value;
    const message = `\`${name}\` selects \`${expression}\`, which is not a plain column and so needs an alias.`;
    throw new SqlError('UDTF_INVALID_REQUESTED_SELECTED_EXPRESSION_FROM_ANALYZE_METHOD_REQUIRES_ALIAS', message);
  });
  if (!partitions) return { ...table, select: selected };
  const order = orderBy.map(({ expression, ascending = true, nullsFirst = ascending }): SortOrder => {
    return { kind: 'SortOrder', child: resolve(expression), ascending, nullsFirst };
  });
  return { ...table, singlePartition, partitionBy: partitionBy.map(resolve), orderBy: order, select: selected };
}

export interface ArrangedTable {
  /** Has one column, the struct. */
  readonly plan: LogicalPlan;
  /** Which fields of the struct are the partition keys. */
  readonly partitionIndexes: readonly number[];
}

export function arrangeTable(table: TableArgument, env: Environment): ArrangedTable {
  const { span, orderBy, select } = table;
  const aliases = table.partitionBy.map((key, index) => newAlias(key, `partition_by_${index}`, env.context));
  const keys = aliases.map(toAttribute);
  let { plan } = table;
  if (keys.length > 0) {
    plan = { kind: 'RepartitionByExpression', keys, child: project([...outputOf(plan), ...aliases], plan), span };
  } else if (table.singlePartition) plan = { kind: 'Repartition', partitions: 1, shuffle: true, child: plan, span };
  if (keys.length + orderBy.length > 0) plan = sortBy([...keys.map(ascending), ...orderBy], false, plan, env);
  if (select.length > 0) plan = project([...select, ...keys], plan);
  const fields = outputOf(plan);
  const row = newAlias(namedStruct(fields.map((field) => [field.name, field])), 'c', env.context);
  return { plan: project([row], plan), partitionIndexes: keys.map((_, index) => fields.length - keys.length + index) };
}
