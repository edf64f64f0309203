// An aggregate is rewritten last, once HAVING and ORDER BY have added their columns to it.
import { newAlias, project } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Alias, Expression, NamedExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import type { Aggregate, LogicalPlan } from '../../ir/plan.js';
import { mapNamed } from '../../ir/plan-tree.js';
import { outputOf, toAttribute } from '../../ir/schema.js';
import type { Span } from '../../support/source.js';
import type { Environment } from '../environment.js';
import { hasSqlCall, isSqlCall, projectSqlCalls } from '../expressions/sql-function.js';
import { AggregateOutputs } from './aggregate-outputs.js';
import { pullOutNondeterministic } from './nondeterministic.js';
import { buildProjection } from './projection.js';
import { withoutInnerAliases } from './windows.js';

/** Moves the items that `moves` picks into a projection above, leaving the aggregates and keys that they read. */
function projectAbove(
  plan: Aggregate,
  moves: (item: NamedExpression) => boolean,
  env: Environment,
): [items: readonly NamedExpression[], below: Aggregate] {
  const outputs = new AggregateOutputs(plan.grouping, [], env);
  const items = withoutInnerAliases(plan.aggregates).flatMap((item) => {
    if (moves(item)) return mapNamed([item], (e) => outputs.read(e));
    outputs.items.push(item);
    return toAttribute(item);
  });
  return [items, { ...plan, aggregates: outputs.items }];
}

/** SQL functions among the keys are computed below the aggregate. */
function projectKeyCalls(plan: Aggregate, env: Environment): Aggregate {
  if (!plan.grouping.some(hasSqlCall)) return plan;
  const columns = new Map<number, Alias>();
  for (const key of plan.grouping) {
    expressionTree.forEach(key, (e) => {
      if (isSqlCall(e)) columns.set(expressionKey(e), newAlias(e, e.fn.name, env.context));
      return !isSqlCall(e);
    });
  }
  const readColumn = (e: Expression): Expression => {
    const column = isSqlCall(e) ? columns.get(expressionKey(e)) : undefined;
    return column ? toAttribute(column) : e;
  };
  const read = (e: Expression): Expression => expressionTree.transformDown(e, readColumn);
  const child = project(...projectSqlCalls([...outputOf(plan.child), ...columns.values()], plan.child, env));
  return { ...plan, grouping: plan.grouping.map(read), aggregates: mapNamed(plan.aggregates, read), child };
}

function callsOutsideAggregates(e: Expression): boolean {
  if (e.kind === 'AggregateCall' || !hasSqlCall(e)) return false;
  return isSqlCall(e) || expressionTree.children(e).some(callsOutsideAggregates);
}

function finishSqlCalls(draft: Aggregate, env: Environment): LogicalPlan {
  const plan = projectKeyCalls(draft, env);
  if (plan.aggregates.some(callsOutsideAggregates)) {
    const [items, below] = projectAbove(plan, callsOutsideAggregates, env);
    return project(...projectSqlCalls(items, finishSqlCalls(below, env), env));
  }
  const [aggregates, child] = projectSqlCalls(plan.aggregates, plan.child, env);
  return pullOutNondeterministic({ ...plan, aggregates, child }, env);
}

export function finishAggregate(
  plan: Aggregate,
  lateralIds: ReadonlySet<number>,
  span: Span,
  env: Environment,
): LogicalPlan {
  if (lateralIds.size === 0) return finishSqlCalls(plan, env);
  const [items, below] = projectAbove(plan, () => true, env);
  return buildProjection(items, lateralIds, finishSqlCalls(below, env), span, env);
}
