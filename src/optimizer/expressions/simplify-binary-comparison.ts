// Resolves a comparison of a value with itself, or with a Boolean constant.
//
//   Before       After    When
//   a <=> a      true
//   a = a        true     a is never null
//   a < a        false    a is never null
//   p = true     p
//   p = false    NOT p

import { conjuncts, FALSE, isTrue, not, TRUE } from '../../ir/build.js';
import { semanticEquals } from '../../ir/canonical.js';
import type { Comparison, Expression } from '../../ir/expression.js';
import { bitOf, ownExpressionsMask } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { mapExpressions } from '../../ir/plan-tree.js';
import { rewriteUp } from '../../ir/pruned-walks.js';
import { isNullable } from '../../ir/schema.js';
import { overlaps } from '../../tree/mask.js';
import type { Rule } from '../rule.js';

function isTestedNotNull(e: Expression, plan: LogicalPlan): boolean {
  return (
    plan.kind === 'Filter' &&
    conjuncts(plan.condition).some((test) => test.kind === 'IsNotNull' && semanticEquals(test.child, e))
  );
}

/** `operand = TRUE` is the operand, and `operand = FALSE` its negation. */
function againstBoolean(
  operator: Comparison['operator'],
  operand: Expression,
  constant: Expression,
): Expression | undefined {
  if (constant.kind !== 'Literal' || typeof constant.value !== 'boolean') return undefined;
  if (operator !== '=' && (operator !== '<=>' || isNullable(operand))) return undefined;
  return isTrue(constant) ? operand : not(operand);
}

function simplify(e: Comparison, plan: LogicalPlan): Expression {
  const { operator, left, right } = e;
  if (semanticEquals(left, right)) {
    const isCertain = operator === '<=>' || (!isNullable(left) && !isNullable(right)) || isTestedNotNull(left, plan);
    if (isCertain) return operator === '<' || operator === '>' ? FALSE : TRUE;
  }
  return againstBoolean(operator, left, right) ?? againstBoolean(operator, right, left) ?? e;
}

export const simplifyBinaryComparison: Rule = {
  name: 'SimplifyBinaryComparison',
  order: 'topDown',
  needs: ['IdleComparison'],
  rewrite(plan) {
    if (!overlaps(ownExpressionsMask(plan), bitOf('IdleComparison'))) return plan;
    const step = (e: Expression): Expression => (e.kind === 'Comparison' ? simplify(e, plan) : e);
    return mapExpressions(plan, (e) => rewriteUp(e, 'IdleComparison', step));
  },
};
