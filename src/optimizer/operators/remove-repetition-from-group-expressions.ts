import { ExpressionSet } from '../../ir/expression-set.js';
import type { Rule } from '../rule.js';

/** A grouping key that repeats an earlier one adds nothing. */
export const removeRepetitionFromGroupExpressions: Rule = {
  name: 'RemoveRepetitionFromGroupExpressions',
  order: 'topDown',
  needs: ['Aggregate'],
  rewrite(plan) {
    if (plan.kind !== 'Aggregate') return plan;
    const grouping = ExpressionSet.from(plan.grouping).items;
    return grouping.length < plan.grouping.length ? { ...plan, grouping } : plan;
  },
};
