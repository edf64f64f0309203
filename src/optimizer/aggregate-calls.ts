import type { AggregateCall, Expression } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { Aggregate } from '../ir/plan.js';

const isAggregateCall = (e: Expression): e is AggregateCall => e.kind === 'AggregateCall';

/** In order of appearance, repeats included. */
export function aggregateCallsOf(plan: Aggregate): AggregateCall[] {
  return plan.aggregates.flatMap((column) => expressionTree.collect(column, isAggregateCall));
}
