import { conjuncts, filterAll, isTrue } from '../../ir/build.js';
import { isDeterministic } from '../../ir/patterns.js';
import { emptyRelation, knownConstraints } from '../plans.js';
import type { Rule } from '../rule.js';

/** Resolves constant filters, and drops conjuncts that already hold of the input. */
export const pruneFilters: Rule = {
  name: 'PruneFilters',
  order: 'topDown',
  needs: ['Filter'],
  rewrite(plan, context) {
    if (plan.kind !== 'Filter') return plan;
    const { condition, child } = plan;
    if (condition.kind === 'Literal') return isTrue(condition) ? child : emptyRelation(child);
    const known = knownConstraints(child, context);
    if (known.size === 0) return plan;
    const parts = conjuncts(condition);
    const kept = parts.filter((e) => !isDeterministic(e) || !known.has(e));
    return kept.length === parts.length ? plan : filterAll(kept, child);
  },
};
