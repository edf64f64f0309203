// Resolves constant filters, and drops conjuncts that already hold of the input.
//
//   Before                                       After
//   q WHERE true                                 q
//   q WHERE false                                an empty LocalRelation
//   (q WHERE a > 1 LIMIT 9) WHERE a > 1 AND p    (q WHERE a > 1 LIMIT 9) WHERE p

import { hasAggregate } from '../../ir/aggregates.js';
import { conjuncts, filterAll, isTrue } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministic } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { emptyRelation, knownConstraints } from '../../ir/plan-shapes.js';
import { planTree } from '../../ir/plan-tree.js';
import { referencesOf } from '../../ir/properties.js';
import { isNullable } from '../../ir/schema.js';
import type { Context } from '../../support/context.js';
import { memoize } from '../../tree/memo.js';
import type { Rule } from '../rule.js';

const constantsIn = memoize(
  (root: Expression): ReadonlySet<number> =>
    new Set(expressionTree.collect(root, (e) => e.kind === 'Literal').map(expressionKey)),
);

/**
 * A shortcut: a comparison with a constant that no condition in `plan` has cannot be among its constraints, unless it is
 * the `<=>` of an alias. That avoids deriving them at every level of a long stack of filters.
 */
function comparesWithNewConstant(predicate: Expression, plan: LogicalPlan): boolean {
  const comparison = predicate.kind === 'Not' ? predicate.child : predicate;
  if (comparison.kind !== 'Comparison' || comparison.operator === '<=>' || comparison.right.kind !== 'Literal')
    return false;
  const key = expressionKey(comparison.right);
  return !planTree.some(
    plan,
    (operator) =>
      (operator.kind === 'Filter' || operator.kind === 'Join') &&
      operator.condition !== undefined &&
      constantsIn(operator.condition).has(key),
  );
}

/** A shortcut: no constraint mentions the nullable result of an aggregate function. */
function readsAggregateResult(predicate: Expression, plan: LogicalPlan): boolean {
  if (plan.kind !== 'Aggregate') return false;
  const read = referencesOf(predicate);
  return plan.aggregates.some((column) => read.has(column) && hasAggregate(column) && isNullable(column));
}

function alreadyHolds(predicate: Expression, plan: LogicalPlan, context: Context): boolean {
  if (!isDeterministic(predicate) || readsAggregateResult(predicate, plan)) return false;
  return !comparesWithNewConstant(predicate, plan) && knownConstraints(plan, context).has(predicate);
}

export const pruneFilters: Rule = {
  name: 'PruneFilters',
  order: 'topDown',
  needs: ['Filter'],
  rewrite(plan, context) {
    if (plan.kind !== 'Filter') return plan;
    const { condition, child } = plan;
    if (condition.kind === 'Literal') return isTrue(condition) ? child : emptyRelation(child);
    const parts = conjuncts(condition);
    const kept = parts.filter((e) => !alreadyHolds(e, child, context));
    return kept.length === parts.length ? plan : filterAll(kept, child);
  },
};
