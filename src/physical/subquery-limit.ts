import type { LogicalPlan } from '../ir/plan.js';
import { planTree } from '../ir/plan-tree.js';
import { subqueriesOf } from '../ir/subqueries.js';
import { SqlError } from '../support/errors.js';
import { memoize } from '../tree/memo.js';

const MAX_SUBQUERY_COPIES = 20_000;

/** A filter's subquery is repeated in the scan below it, so nested ones double at each level. */
const copiesIn: (plan: LogicalPlan) => number = memoize((plan: LogicalPlan): number => {
  const mentions = plan.kind === 'Filter' && plan.child.kind === 'Relation' ? 2 : 1;
  const own = subqueriesOf(plan).reduce((sum, subquery) => sum + mentions * (1 + copiesIn(subquery.plan)), 0);
  return planTree.children(plan).reduce((sum, child) => sum + copiesIn(child), own);
});

/** For plans that show every copy of a subquery in full, because nothing is reused. */
export function checkSubqueryCopies(plan: LogicalPlan): void {
  if (copiesIn(plan) <= MAX_SUBQUERY_COPIES) return;
  throw new SqlError(
    'LIMIT_EXCEEDED.PLAN_SIZE',
    `The plan would show more than ${MAX_SUBQUERY_COPIES} copies of its subqueries. ` +
      'With adaptive execution off and subquery reuse on, each is shown once.',
  );
}
