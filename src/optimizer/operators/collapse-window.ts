import { withOriginOf } from '../../cte/origin.js';
import { semanticEquals } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { zip } from '../../support/collections.js';
import type { Rule } from '../rule.js';
import { independentWindowBelow, keepProjection } from '../windows.js';

function sameKeys(a: readonly Expression[], b: readonly Expression[]): boolean {
  return a.length === b.length && zip(a, b).every(([x, y]) => semanticEquals(x, y));
}

/** Merges stacked windows that partition and order alike. */
export const collapseWindow: Rule = {
  name: 'CollapseWindow',
  order: 'bottomUp',
  needs: ['Window'],
  rewrite(plan) {
    if (plan.kind !== 'Window') return plan;
    const lower = independentWindowBelow(plan);
    if (!lower || !sameKeys(plan.partition, lower.partition) || !sameKeys(plan.order, lower.order)) return plan;
    const windowExpressions = [...lower.windowExpressions, ...plan.windowExpressions];
    const merged = withOriginOf({ ...plan, windowExpressions, child: lower.child }, lower);
    return keepProjection(plan, merged) ?? merged;
  },
};
