import type { AggregateCall, Expression } from '../ir/expression.js';
import { ExpressionSet } from '../ir/expression-set.js';
import type { Aggregate, LogicalPlan } from '../ir/plan.js';
import { mapExpressions } from '../ir/plan-tree.js';
import { isFoldable } from '../ir/properties.js';
import { aggregateCallsOf } from './aggregate-calls.js';
import { hasAggregate } from './inlining.js';
import { rewriteDown } from './pruned-walks.js';

export function mapAggregateCalls(plan: LogicalPlan, change: (call: AggregateCall) => Expression): LogicalPlan {
  const rewrite = (e: Expression): Expression => (e.kind === 'AggregateCall' ? change(e) : e);
  return mapExpressions(plan, (e) => rewriteDown(e, 'AggregateCall', rewrite));
}

/** It only removes duplicates: each column is a grouping key or a constant. */
export function isGroupOnly({ grouping, aggregates }: Aggregate): boolean {
  if (grouping.length === 0 || aggregates.some(hasAggregate)) return false;
  const keys = ExpressionSet.from(grouping);
  return aggregates.every((column) => {
    const value = column.kind === 'Alias' ? column.child : column;
    return isFoldable(value) || keys.has(value);
  });
}

/** Repeating an input row cannot change its result. */
export function ignoresDuplicates(plan: Aggregate): boolean {
  return aggregateCallsOf(plan).every((call) => call.distinct || call.fn.duplicateAgnostic);
}
