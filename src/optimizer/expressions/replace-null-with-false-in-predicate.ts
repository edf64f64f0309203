// Turns NULL into false where both mean "no", which lets other rules simplify the condition.
//
//   Before                             After
//   WHERE p OR NULL                    WHERE p OR false
//   WHERE CASE WHEN p THEN true END    WHERE CASE WHEN p THEN true ELSE false END
//   WHERE a NOT IN (1, NULL)           WHERE false
//   if(p AND NULL, a, b)               if(p AND false, a, b)

import { FALSE, isNullLiteral, isTrue } from '../../ir/build.js';
import { type Expression, isCall } from '../../ir/expression.js';
import { mapExpressionChildren, type Rewrite } from '../../ir/expression-tree.js';
import { oncePerRepeat } from '../../ir/once.js';
import type { Pattern } from '../../ir/pattern-names.js';
import { expressionMask, maskOf } from '../../ir/patterns.js';
import { mapExpressions } from '../../ir/plan-tree.js';
import { mapSame } from '../../support/collections.js';
import { overlaps } from '../../tree/mask.js';
import type { Rule } from '../rule.js';

/**
 * Spark skips a plan that has none of these. So a CASE gains its `ELSE false` only if such a constant occurs in the
 * same subtree.
 */
const TRIGGERS: readonly Pattern[] = ['NullLiteral', 'BooleanLiteral', 'InSet'];
const TRIGGER_MASK = maskOf(...TRIGGERS);

function isNeverFalse(e: Expression): boolean {
  if (e.kind === 'In') return isNullLiteral(e.child) || e.list.some(isNullLiteral);
  return e.kind === 'InSet' && (isNullLiteral(e.child) || e.values.includes(null));
}

/** `predicate`, for a place where null and false mean the same. */
function nullAsFalse(predicate: Expression): Expression {
  switch (predicate.kind) {
    case 'Literal':
      return predicate.value === null ? FALSE : predicate;
    case 'Not':
      return isNeverFalse(predicate.child) ? FALSE : predicate;
    case 'And':
    case 'Or':
    case 'If':
      return mapExpressionChildren(predicate, nullAsFalse);
    case 'CaseWhen':
      return mapExpressionChildren(predicate.otherwise ? predicate : { ...predicate, otherwise: FALSE }, nullAsFalse);
    default:
      return predicate;
  }
}

/** Rewrites the children of `e` that it uses as predicates. */
function rewriteConditions(e: Expression): Expression {
  const only = (predicate: Expression): Expression =>
    mapExpressionChildren(e, (child) => (child === predicate ? nullAsFalse(child) : child));
  if (e.kind === 'Comparison' && e.operator === '<=>') {
    if (isTrue(e.right)) return only(e.left);
    return isTrue(e.left) ? only(e.right) : e;
  }
  if (e.kind === 'If') {
    const condition = nullAsFalse(e.condition);
    return condition === e.condition ? e : { ...e, condition };
  }
  if (e.kind === 'CaseWhen') {
    const branches = mapSame(e.branches, (branch) => {
      const condition = nullAsFalse(branch.condition);
      return condition === branch.condition ? branch : { ...branch, condition };
    });
    return branches === e.branches ? e : { ...e, branches };
  }
  if (!isCall(e, 'filter') && !isCall(e, 'map_filter')) return e;
  return mapExpressionChildren(e, (arg) => (arg.kind === 'Lambda' ? mapExpressionChildren(arg, nullAsFalse) : arg));
}

const hasTrigger = (e: Expression): boolean => overlaps(expressionMask(e), TRIGGER_MASK);

export const replaceNullWithFalseInPredicate: Rule = {
  name: 'ReplaceNullWithFalseInPredicate',
  order: 'topDown',
  needs: TRIGGERS,
  rewrite(plan) {
    if (plan.kind === 'Filter' || plan.kind === 'Join') return mapExpressions(plan, nullAsFalse);
    const walk: Rewrite = oncePerRepeat((e) => (hasTrigger(e) ? mapExpressionChildren(rewriteConditions(e), walk) : e));
    return mapExpressions(plan, walk);
  },
};
