import { isDeterministicPlan, planHas } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import type { Environment } from '../environment.js';

/** Whether `plan` would be deterministic with every CTE inlined. */
export function isDeterministicWithCtes(plan: LogicalPlan, { state: { randomCtes } }: Environment): boolean {
  let deterministic = isDeterministicPlan(plan);
  if (!deterministic || randomCtes.size === 0) return deterministic;
  forEachWithSubqueries(plan, (node) => {
    if (node.kind === 'CTERelationRef' && randomCtes.has(node.cteId)) deterministic = false;
    return deterministic && planHas(node, 'CTERelationRef');
  });
  return deterministic;
}
