import { isFoldable } from '../../ir/properties.js';
import type { Rule } from '../rule.js';

/** Constant keys send every row to one partition. */
export const optimizeRepartition: Rule = {
  name: 'OptimizeRepartition',
  order: 'topDown',
  needs: ['RepartitionByExpression'],
  rewrite(plan) {
    if (plan.kind !== 'RepartitionByExpression' || plan.partitions !== undefined) return plan;
    return plan.keys.length > 0 && plan.keys.every(isFoldable) ? { ...plan, partitions: 1 } : plan;
  },
};
