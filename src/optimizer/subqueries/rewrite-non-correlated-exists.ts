import { intLiteral, isNotNull, newAlias, project } from '../../ir/build.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { expressionRule, type Rule } from '../rule.js';
import { isCorrelated } from './correlation.js';

/** An EXISTS that is the same for all rows needs no join: it asks whether a scalar subquery found a first row. */
export const rewriteNonCorrelatedExists: Rule = expressionRule({
  name: 'RewriteNonCorrelatedExists',
  order: 'topDown',
  needs: ['Exists'],
  rewrite(e, context) {
    if (e.kind !== 'Exists' || isCorrelated(e)) return e;
    const one = intLiteral(1);
    const child = project([newAlias(one, 'col', context)], e.plan);
    const plan: LogicalPlan = { kind: 'GlobalLimit', count: one, child: { kind: 'LocalLimit', count: one, child } };
    return isNotNull({ ...e, kind: 'ScalarSubquery', plan });
  },
});
