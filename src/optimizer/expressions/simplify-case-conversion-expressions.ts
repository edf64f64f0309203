import { type Call, type Expression, isCall } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { expressionRule } from '../rule.js';

const convertsCase = (e: Expression): e is Call => isCall(e, 'upper') || isCall(e, 'lower');

/** Of two nested conversions of letter case, only the outer one shows. */
export const simplifyCaseConversionExpressions = expressionRule({
  name: 'SimplifyCaseConversionExpressions',
  order: 'bottomUp',
  needs: ['Call'],
  rewrite(e) {
    if (!convertsCase(e)) return e;
    const inner = at(e.args, 0);
    return convertsCase(inner) ? { ...e, args: inner.args } : e;
  },
});
