// Flattens nested concatenations.
//
//   Before                     After
//   concat(concat(a, b), c)    concat(a, b, c)

import { type Expression, isCall } from '../../ir/expression.js';
import { expressionRule } from '../rule.js';

function partsOf(e: Expression): Expression[] {
  if (isCall(e, 'concat')) return e.args.flatMap(partsOf);
  // A concatenation of binary values inside one of strings is cast part by part.
  if (e.kind !== 'Cast' || e.type.kind !== 'string' || !isCall(e.child, 'concat')) return [e];
  return e.child.args.flatMap((child) => partsOf({ ...e, child }));
}

export const combineConcats = expressionRule({
  name: 'CombineConcats',
  order: 'topDown',
  needs: ['Concat'],
  rewrite(e) {
    if (!isCall(e, 'concat')) return e;
    const args = partsOf(e);
    return args.length === e.args.length && args.every((arg, index) => arg === e.args[index]) ? e : { ...e, args };
  },
});
