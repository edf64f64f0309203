import type { LogicalPlan } from '../ir/plan.js';
import { planTree } from '../ir/plan-tree.js';
import { memoize } from '../tree/memo.js';

type Test = (plan: LogicalPlan) => boolean;

/** A cached test of whether any operator of a plan, subqueries aside, passes `test`. */
export function anyOperator(test: Test): Test {
  const passes: Test = memoize((plan: LogicalPlan): boolean => test(plan) || planTree.children(plan).some(passes));
  return passes;
}
