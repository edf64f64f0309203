import { type Expression, isSubquery } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministicPlan, planHas } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { forEachWithSubqueries, hasSubquery } from '../../ir/subqueries.js';
import { SqlError } from '../../support/errors.js';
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

/** A non-deterministic subquery is allowed in filters, projections and aggregates only. */
export function rejectRandomSubqueries(e: Expression, clause: string, env: Environment): void {
  const subqueries = hasSubquery(e) ? expressionTree.collect(e, isSubquery) : [];
  const random = subqueries.find(({ plan }) => !isDeterministicWithCtes(plan, env));
  if (!random) return;
  const message = `A subquery in ${clause} must be deterministic, and so must the CTEs that it reads.`;
  throw new SqlError('INVALID_NON_DETERMINISTIC_EXPRESSIONS', message, random.span);
}
