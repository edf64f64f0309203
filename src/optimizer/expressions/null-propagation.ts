// Simplifies around null constants, and around values that are never null (`n` below).
//
//   Before                     After
//   a + NULL                   NULL
//   a <=> NULL                 isnull(a)
//   NULL IN (1, 2)             NULL
//   isnull(n)                  false
//   count(n)                   count(1)
//   count(NULL)                0
//   coalesce(NULL, a, n, b)    coalesce(a, n)

import { newCast } from '../../functions/core/cast.js';
import { coalesce } from '../../functions/known.js';
import { FALSE, ifElse, intLiteral, isNull, isNullLiteral, longLiteral, nullLiteral, TRUE } from '../../ir/build.js';
import { type AggregateCall, type Call, type Expression, type InSubquery, isCall } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isFunction } from '../../ir/function-names.js';
import { isNullIntolerant } from '../../ir/properties.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import type { Context } from '../../support/context.js';
import { ANSI } from '../../support/settings/general.js';
import { NULL_IN_EMPTY_LIST } from '../../support/settings/subqueries.js';
import { BOOLEAN, LONG } from '../../types/data-type.js';
import { expressionRule } from '../rule.js';

function simplifyCount(e: AggregateCall, context: Context): Expression {
  if (e.args.every(isNullLiteral)) return newCast(longLiteral(0n), LONG, context);
  const isCountOfOne =
    e.args.length === 1 && e.args.every((arg) => arg.kind === 'Literal' && arg.value === 1 && arg.type.kind === 'int');
  return e.distinct || isCountOfOne || e.args.some(isNullable) ? e : { ...e, args: [intLiteral(1)] };
}

function simplifyCoalesce(e: Call): Expression {
  const candidates = e.args.filter((arg) => !isNullLiteral(arg));
  if (candidates.length <= 1) return candidates[0] ?? nullLiteral(e.type);
  // Cutting the list down to one argument leaves the call, which the next round unwraps.
  const certain = candidates.findIndex((arg) => !isNullable(arg));
  const reachable = certain < 0 ? candidates : candidates.slice(0, certain + 1);
  return reachable.length === e.args.length ? e : coalesce(reachable);
}

/** In ANSI mode, `NULL IN (query)` is false for a query with no rows. */
function simplifyMembership(e: InSubquery, context: Context): Expression {
  if (e.values.length > 1 || !e.values.every(isNullLiteral)) return e;
  const { plan, id, outer, joinCondition, hint, span } = e.query;
  const exists: Expression = { kind: 'Exists', plan, id, outer, joinCondition, hint, span };
  const { settings } = context;
  const legacy =
    settings.has(NULL_IN_EMPTY_LIST) || settings.spark.defaults.has(NULL_IN_EMPTY_LIST.key)
      ? settings.get(NULL_IN_EMPTY_LIST)
      : !settings.get(ANSI);
  return legacy ? nullLiteral(BOOLEAN) : ifElse(exists, nullLiteral(BOOLEAN), FALSE);
}

export const nullPropagation = expressionRule({
  name: 'NullPropagation',
  order: 'bottomUp',
  needs: ['NullLiteral', 'IsNull', 'IsNotNull', 'AggregateCall', 'Coalesce'],
  rewrite(e, context) {
    if (e.kind === 'IsNull') return isNullable(e.child) ? e : FALSE;
    if (e.kind === 'IsNotNull') return isNullable(e.child) ? e : TRUE;
    if (e.kind === 'AggregateCall') return isFunction(e.fn, 'count') ? simplifyCount(e, context) : e;
    // `count(NULL) OVER (…)`: the call has just become a cast of 0, which needs no window.
    if (e.kind === 'WindowExpression') return e.call.kind === 'Cast' ? e.call : e;
    if (e.kind === 'In') return isNullLiteral(e.child) ? nullLiteral(BOOLEAN) : e;
    if (e.kind === 'InSubquery') return simplifyMembership(e, context);
    if (e.kind === 'Comparison' && e.operator === '<=>') {
      if (isNullLiteral(e.left)) return isNull(e.right);
      return isNullLiteral(e.right) ? isNull(e.left) : e;
    }
    if (isCall(e, 'coalesce')) return simplifyCoalesce(e);
    return isNullIntolerant(e) && expressionTree.children(e).some(isNullLiteral) ? nullLiteral(typeOf(e)) : e;
  },
});
