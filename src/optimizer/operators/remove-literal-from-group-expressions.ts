import { intLiteral } from '../../ir/build.js';
import { isFoldable } from '../../ir/properties.js';
import { equals } from '../../tree/equality.js';
import type { Rule } from '../rule.js';

/** A constant grouping key separates nothing. One stays if there is no other, so that empty input gives no row. */
export const removeLiteralFromGroupExpressions: Rule = {
  name: 'RemoveLiteralFromGroupExpressions',
  order: 'topDown',
  needs: ['Aggregate'],
  rewrite(plan) {
    if (plan.kind !== 'Aggregate' || !plan.grouping.some(isFoldable)) return plan;
    const varying = plan.grouping.filter((key) => !isFoldable(key));
    const grouping = varying.length > 0 ? varying : [intLiteral(0)];
    return equals(grouping, plan.grouping) ? plan : { ...plan, grouping };
  },
};
