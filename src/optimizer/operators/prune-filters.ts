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
import { mapExpressionChildren, type Rewrite } from '../../ir/expression-tree.js';
import { oncePerRepeat } from '../../ir/once.js';
import { isDeterministic } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { emptyRelation, knownConstraints } from '../../ir/plan-shapes.js';
import { planTree } from '../../ir/plan-tree.js';
import { referencesOf } from '../../ir/properties.js';
import { isNullable } from '../../ir/schema.js';
import type { Context } from '../../support/context.js';
import { memoize } from '../../tree/memo.js';
import type { Rule } from '../rule.js';

const constantsIn = memoize((root: Expression): ReadonlySet<number> => {
  const keys = new Set<number>();
  const walk: Rewrite = oncePerRepeat((e) => {
    if (e.kind === 'Literal') keys.add(expressionKey(e));
    return mapExpressionChildren(e, walk);
  });
  walk(root);
  return keys;
});

/** The keys of the constants in the conditions of `plan`. */
function constantsBelow(plan: LogicalPlan): ReadonlySet<number> {
  const keys = new Set<number>();
  planTree.forEach(plan, (operator) => {
    const condition = operator.kind === 'Filter' || operator.kind === 'Join' ? operator.condition : undefined;
    if (condition) for (const key of constantsIn(condition)) keys.add(key);
  });
  return keys;
}

/**
 * A shortcut: a comparison with a constant that no condition below has cannot be among the constraints, unless it is the
 * `<=>` of an alias. That avoids deriving them at every level of a long stack of filters.
 */
function comparedConstant(predicate: Expression): number | undefined {
  const comparison = predicate.kind === 'Not' ? predicate.child : predicate;
  return comparison.kind === 'Comparison' && comparison.operator !== '<=>' && comparison.right.kind === 'Literal'
    ? expressionKey(comparison.right)
    : undefined;
}

/** A shortcut: no constraint mentions the nullable result of an aggregate function. */
function readsAggregateResult(predicate: Expression, plan: LogicalPlan): boolean {
  if (plan.kind !== 'Aggregate') return false;
  const read = referencesOf(predicate);
  return plan.aggregates.some((column) => read.has(column) && hasAggregate(column) && isNullable(column));
}

function holdsOf(plan: LogicalPlan, context: Context): (predicate: Expression) => boolean {
  let constants: ReadonlySet<number> | undefined;
  return (predicate) => {
    if (!isDeterministic(predicate) || readsAggregateResult(predicate, plan)) return false;
    const constant = comparedConstant(predicate);
    if (constant !== undefined) constants ??= constantsBelow(plan);
    return (
      (constant === undefined || constants?.has(constant) === true) && knownConstraints(plan, context).has(predicate)
    );
  };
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
    const holds = holdsOf(child, context);
    const kept = parts.filter((e) => !holds(e));
    return kept.length === parts.length ? plan : filterAll(kept, child);
  },
};
