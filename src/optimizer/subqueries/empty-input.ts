// What a subquery gives when no row matches. An ungrouped count then gives 0, where an outer join with the grouped
// count would give null: this is known as the count bug.
import { evaluate, isEvaluable } from '../../functions/core/evaluate.js';
import { ifElse, isNullLiteral, isTrue, literal, nullLiteral } from '../../ir/build.js';
import type { Expression, NamedExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import type { Aggregate, Filter, LogicalPlan, Project } from '../../ir/plan.js';
import { planTree } from '../../ir/plan-tree.js';
import { isFoldable } from '../../ir/properties.js';
import { outputOf, typeOf } from '../../ir/schema.js';
import { replaceAttributes, trimAliases } from '../../ir/substitute.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';

/** The value of each column, by id. Empty when there is no row. */
type Row = ReadonlyMap<number, Expression>;

export const MATCH_MARKER = 'alwaysTrue';

function folded(e: Expression, context: Context): Expression {
  const bare = trimAliases(e);
  return isFoldable(bare) && isEvaluable(bare) ? literal(evaluate(bare, context), typeOf(bare)) : bare;
}

function bound(e: Expression, row: Row, context: Context): Expression {
  return folded(
    replaceAttributes(e, ({ id, type }) => row.get(id) ?? nullLiteral(type)),
    context,
  );
}

/** The result of an aggregate's column over no rows. */
export function columnOverNoRows(column: NamedExpression, context: Context): Expression {
  const rewrite = (e: Expression): Expression => {
    if (e.kind === 'AggregateCall') return e.fn.defaultResult?.(e) ?? nullLiteral(e.type);
    return e.kind === 'Attribute' ? nullLiteral(e.type) : e;
  };
  return folded(expressionTree.transformDown(column, rewrite), context);
}

function filtered(row: Row, condition: Expression, context: Context): Row {
  if (row.size === 0) return row;
  const test = bound(condition, row, context);
  if (test.kind === 'Literal') return isTrue(test) ? row : new Map();
  return new Map([...row].map(([id, value]) => [id, ifElse(test, value, nullLiteral(typeOf(value)))]));
}

function rowOverNoRows(plan: LogicalPlan, context: Context): Row {
  if (plan.kind === 'Aggregate') {
    return new Map(plan.aggregates.map((column) => [column.id, columnOverNoRows(column, context)]));
  }
  const children = planTree.children(plan);
  if (children.length === 0) return new Map(outputOf(plan).map(({ id, type }) => [id, nullLiteral(type)]));
  const row = new Map(children.flatMap((child) => [...rowOverNoRows(child, context)]));
  if (plan.kind === 'Filter') return filtered(row, plan.condition, context);
  if (plan.kind !== 'Project' || row.size === 0) return row;
  return new Map(plan.projectList.map((column) => [column.id, bound(column, row, context)]));
}

/** A scalar subquery's value when no row matches, or undefined if that is null. */
export function valueOverNoRows(plan: LogicalPlan, context: Context): Expression | undefined {
  const value = rowOverNoRows(plan, context).get(at(outputOf(plan), 0).id);
  return value && !isNullLiteral(value) ? value : undefined;
}

export interface AggregatingQuery {
  /** Outermost first. */
  readonly projections: readonly Project[];
  readonly having?: Filter;
  readonly aggregate: Aggregate;
}

/** Takes apart a plan that is projections over an aggregate, perhaps with a HAVING filter. */
export function asAggregatingQuery(plan: LogicalPlan): AggregatingQuery | undefined {
  if (plan.kind === 'Aggregate') return { projections: [], aggregate: plan };
  if (plan.kind === 'Filter' && plan.child.kind === 'Aggregate') {
    return { projections: [], having: plan, aggregate: plan.child };
  }
  if (plan.kind !== 'Project') return undefined;
  const inner = asAggregatingQuery(plan.child);
  return inner && { ...inner, projections: [plan, ...inner.projections] };
}
