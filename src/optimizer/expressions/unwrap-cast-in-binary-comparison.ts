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
  constant: Literal,
  context: Context,
): Expression | undefined {
  if (constant.value === null) return undefined;
  return unwrapNumericCast(operator, cast, constant) ?? unwrapDatetimeCast(operator, cast, constant, context);
}

function swapped(e: Expression | undefined): Expression | undefined {
  return e?.kind === 'Comparison' ? compare(mirrored(e.operator), e.right, e.left) : e;
}

/** Compares a value in its own type with a constant, in place of casting it, so that scans can use the comparison. */
export const unwrapCastInBinaryComparison = expressionRule({
  name: 'UnwrapCastInBinaryComparison',
  order: 'bottomUp',
  needs: ['Cast'],
  rewrite(e, context) {
    if (e.kind === 'In' || e.kind === 'InSet') return unwrapNumericMembership(e) ?? e;
    if (e.kind !== 'Comparison') return e;
    const { operator, left, right } = e;
    if (left.kind === 'Cast' && right.kind === 'Literal') return unwrap(operator, left, right, context) ?? e;
    if (left.kind === 'Literal' && right.kind === 'Cast') {
      return swapped(unwrap(mirrored(operator), right, left, context)) ?? e;
    }
    return e;
  },
});
