import { planHas } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { mapPlanChildren } from '../../ir/plan-tree.js';
import { isSortedBy } from '../ordering.js';
import { isDeterministicOperator } from '../plans.js';
import type { Rule } from '../rule.js';

/** `isResorted` says that a local sort above reorders each partition, so that only the partitioning here matters. */
function removeSorts(plan: LogicalPlan, isResorted: boolean): LogicalPlan {
  if (!planHas(plan, 'Sort')) return plan;
  if (plan.kind !== 'Sort') {
    const passesOn = isResorted && (plan.kind === 'Project' || plan.kind === 'Filter') && isDeterministicOperator(plan);
    return mapPlanChildren(plan, (child) => removeSorts(child, passesOn));
  }
  if (!plan.global && isSortedBy(plan.child, plan.order)) return removeSorts(plan.child, false);
  if (plan.global && isResorted) {
    return { kind: 'RepartitionByExpression', keys: plan.order, child: removeSorts(plan.child, false) };
  }
  return mapPlanChildren(plan, (child) => removeSorts(child, !plan.global));
}

/** Drops a local sort of sorted input, and reduces a global sort under a local one to its range shuffle. */
export const removeRedundantSorts: Rule = {
  name: 'RemoveRedundantSorts',
  order: 'root',
  needs: ['Sort'],
  rewrite: (plan) => removeSorts(plan, false),
};
