import { decideCtes } from '../../cte/decide.js';
import { inlineCtes } from '../../cte/inline.js';
import type { Rule } from '../rule.js';

export const inlineCte: Rule = {
  name: 'InlineCTE',
  order: 'root',
  needs: ['WithCTE'],
  rewrite(plan, context) {
    if (plan.kind === 'Subquery') return plan;
    const planning = decideCtes(plan);
    context.recordDecisions([...planning.ctes.values()].map(({ decision }) => decision));
    return inlineCtes(plan, planning, context);
  },
};
