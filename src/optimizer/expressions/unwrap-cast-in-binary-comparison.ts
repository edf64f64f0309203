// Compares a value with a constant in the value's own type, so that a scan can use the comparison. Below, `i` is an INT
// and `t` a TIMESTAMP.
//
//   Before                                  After
//   cast(i AS BIGINT) > 5                   i > 5
//   cast(i AS DOUBLE) > 5.5                 i > 5
//   cast(i AS BIGINT) > 3000000000          isnull(i) AND NULL, which is never true
//   cast(i AS BIGINT) IN (1, 3000000000)    i IN (1)
//   cast(t AS DATE) > DATE '2024-01-01'     t >= TIMESTAMP '2024-01-02 00:00:00'

import { isConstant, type Unknown } from '../../functions/core/unknown.js';
import { compare } from '../../ir/build.js';
import { mirrored } from '../../ir/canonical.js';
import type { Cast, Comparison, Expression, Literal } from '../../ir/expression.js';
import type { Context } from '../../support/context.js';
import { expressionRule } from '../rule.js';
import { unwrapDatetimeCast } from './unwrap-datetime-cast.js';
import { unwrapNumericCast, unwrapNumericMembership } from './unwrap-numeric-cast.js';

function unwrap(
  operator: Comparison['operator'],
  cast: Cast,
  constant: Literal | Unknown,
  context: Context,
): Expression | undefined {
  if (constant.kind === 'Literal' && constant.value === null) return undefined;
  return unwrapNumericCast(operator, cast, constant) ?? unwrapDatetimeCast(operator, cast, constant, context);
}

function swapped(e: Expression | undefined): Expression | undefined {
  return e?.kind === 'Comparison' ? compare(mirrored(e.operator), e.right, e.left) : e;
}

export const unwrapCastInBinaryComparison = expressionRule({
  name: 'UnwrapCastInBinaryComparison',
  order: 'bottomUp',
  needs: ['ComparedCast'],
  rewrite(e, context) {
    if (e.kind === 'In' || e.kind === 'InSet') return unwrapNumericMembership(e) ?? e;
    if (e.kind !== 'Comparison') return e;
    const { operator, left, right } = e;
    if (left.kind === 'Cast' && isConstant(right)) return unwrap(operator, left, right, context) ?? e;
    if (isConstant(left) && right.kind === 'Cast') {
      return swapped(unwrap(mirrored(operator), right, left, context)) ?? e;
    }
    return e;
  },
});
