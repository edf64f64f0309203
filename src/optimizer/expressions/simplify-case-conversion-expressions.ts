// Of two nested conversions of letter case, keeps the outer one.
//
//   Before             After
//   upper(lower(s))    upper(s)

import { type Call, type Expression, isCall } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { expressionRule } from '../rule.js';

const convertsCase = (e: Expression): e is Call => isCall(e, 'upper') || isCall(e, 'lower');

export const simplifyCaseConversionExpressions = expressionRule({
  name: 'SimplifyCaseConversionExpressions',
  order: 'bottomUp',
  needs: ['CaseConversion'],
  rewrite(e) {
    if (!convertsCase(e)) return e;
    const inner = at(e.args, 0);
    return convertsCase(inner) ? { ...e, args: inner.args } : e;
  },
});
