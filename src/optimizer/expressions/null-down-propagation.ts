// Tests the operands of NOT or of an inequality for null, in place of the result.
//
//   Before              After
//   isnull(a > b)       isnull(a) OR isnull(b)
//   isnotnull(a > b)    isnotnull(a) AND isnotnull(b)
//   isnull(NOT p)       isnull(p)

import { and, isNotNull, isNull, or } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministic } from '../../ir/patterns.js';
import { expressionRule } from '../rule.js';

function isNullExactlyForNull(e: Expression): boolean {
  if (e.kind === 'Not') return true;
  return e.kind === 'Comparison' && e.operator !== '=' && e.operator !== '<=>' && isDeterministic(e);
}

export const nullDownPropagation = expressionRule({
  name: 'NullDownPropagation',
  order: 'topDown',
  needs: ['TestedPredicate'],
  rewrite(e) {
    if ((e.kind !== 'IsNull' && e.kind !== 'IsNotNull') || !isNullExactlyForNull(e.child)) return e;
    const operands = expressionTree.children(e.child);
    return e.kind === 'IsNull' ? operands.map(isNull).reduce(or) : operands.map(isNotNull).reduce(and);
  },
});
