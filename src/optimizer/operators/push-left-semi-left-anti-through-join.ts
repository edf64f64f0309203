// Moves a semi or anti join into the side of the join below it that its condition reads, unless that side is padded
// with nulls.
//
//   Before                                      After
//   (t JOIN u) SEMI JOIN v ON t.k = v.k         (t SEMI JOIN v ON t.k = v.k) JOIN u
//   (t LEFT JOIN u) SEMI JOIN v ON u.k = v.k    unchanged

import { conjuncts } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { isInnerLike, type Join, type LogicalPlan } from '../../ir/plan.js';
import type { Side } from '../../ir/predicates.js';
import { referencesOf } from '../../ir/properties.js';
import { outputSet } from '../../ir/schema.js';
import type { Rule } from '../rule.js';

/** The side of `lower` that every conjunct of `semi` is about. */
function targetSide(semi: Join, lower: Join): Side | undefined {
  if (!semi.condition) return lower.joinType === 'RightOuter' ? 'right' : 'left';
  const fits = (side: LogicalPlan): ((e: Expression) => boolean) => {
    const available = outputSet(side).union(outputSet(semi.right));
    return (e) => referencesOf(e).subsetOf(available);
  };
  const parts = conjuncts(semi.condition);
  const fitsLeft = fits(lower.left);
  if (parts.every(fitsLeft)) return 'left';
  return !parts.some(fitsLeft) && parts.every(fits(lower.right)) ? 'right' : undefined;
}

export const pushLeftSemiLeftAntiThroughJoin: Rule = {
  name: 'PushLeftSemiLeftAntiThroughJoin',
  order: 'topDown',
  needs: ['SemiOrAntiJoin'],
  rewrite(plan) {
    if (plan.kind !== 'Join' || (plan.joinType !== 'LeftSemi' && plan.joinType !== 'LeftAnti')) return plan;
    const lower = plan.left;
    if (lower.kind !== 'Join') return plan;
    const side = targetSide(plan, lower);
    const isInner = isInnerLike(lower.joinType);
    if (side === 'left' && (isInner || lower.joinType === 'LeftOuter')) {
      return { ...lower, left: { ...plan, left: lower.left } };
    }
    if (side === 'right' && (isInner || lower.joinType === 'RightOuter')) {
      return { ...lower, right: { ...plan, left: lower.right } };
    }
    return plan;
  },
};
