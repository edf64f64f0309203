// Drops a round trip between text and timestamp that uses one pattern throughout.
//
//   Before                                                 After
//   date_format(to_timestamp(date_format(t, f), f), f)     date_format(t, f)
//   to_timestamp(date_format(to_timestamp(s, f), f), f)    to_timestamp(s, f)

import { semanticEquals } from '../../ir/canonical.js';
import { type Call, type Expression, isCall } from '../../ir/expression.js';
import { isFunction } from '../../ir/function-names.js';
import { at } from '../../support/collections.js';
import { expressionRule } from '../rule.js';

const formats = (e: Expression): e is Call => isCall(e, 'date_format');
const parses = (e: Expression): e is Call => isCall(e, 'GetTimestamp') && e.type.kind === 'timestamp';

/** The argument of `outer`, if it converts the other way with the same pattern. */
function inverseBelow(outer: Call): Call | undefined {
  const inner = at(outer.args, 0);
  const isInverse = isFunction(outer.fn, 'date_format') ? parses : formats;
  return isInverse(inner) && semanticEquals(at(inner.args, 1), at(outer.args, 1)) ? inner : undefined;
}

export const simplifyDateTimeConversions = expressionRule({
  name: 'SimplifyDateTimeConversions',
  order: 'bottomUp',
  needs: ['DateFormat'],
  rewrite(e) {
    const middle = formats(e) || parses(e) ? inverseBelow(e) : undefined;
    return (middle && inverseBelow(middle)) ?? e;
  },
});
