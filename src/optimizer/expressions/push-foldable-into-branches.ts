// Applies an operation to each result of an IF or CASE, if at most one result is not a constant. The others then fold.
//
//   Before                        After
//   if(p, 1, 2) + 10              if(p, 1 + 10, 2 + 10)
//   CASE WHEN p THEN 1 END = 1    CASE WHEN p THEN 1 = 1 ELSE NULL = 1 END

import { nullLiteral } from '../../ir/build.js';
import type { CaseWhen, Expression, If } from '../../ir/expression.js';
import { expressionTree, mapExpressionChildren } from '../../ir/expression-tree.js';
import { INTERVAL_FIELD_FUNCTIONS, isFunctionAmong } from '../../ir/function-names.js';
import { isFoldable } from '../../ir/properties.js';
import { caseValues, typeOf } from '../../ir/schema.js';
import { expressionRule } from '../rule.js';

/** The functions of one or two arguments that Spark applies to each branch. */
const isPushedFunction = isFunctionAmong([
  'abs',
  'acos',
  'acosh',
  'asin',
  'asinh',
  'atan',
  'atanh',
  'cbrt',
  'Ceil',
  'cos',
  'cosh',
  'cot',
  'csc',
  'degrees',
  'exp',
  'expm1',
  'Floor',
  'ln',
  'log10',
  'log1p',
  'log2',
  'radians',
  'rint',
  'sec',
  'signum',
  'sin',
  'sinh',
  'sqrt',
  'tan',
  'tanh',
  'bin',
  'factorial',
  'hex',
  'atan2',
  'hypot',
  'log',
  'power',
  'pmod',
  'round',
  'bround',
  'RoundCeil',
  'RoundFloor',
  'BitwiseAnd',
  'BitwiseOr',
  'BitwiseXor',
  'upper',
  'lower',
  'ascii',
  'base64',
  'bit_length',
  'chr',
  'length',
  'find_in_set',
  'like',
  'rlike',
  'StartsWith',
  'EndsWith',
  'Contains',
  'year',
  'YearOfWeek',
  'quarter',
  'month',
  'monthname',
  'weekofyear',
  'dayofmonth',
  'dayofyear',
  'dayofweek',
  'weekday',
  'dayname',
  'last_day',
  'add_months',
  'date_add',
  'date_sub',
  'datediff',
  'AddInterval',
  'array_distinct',
  ...INTERVAL_FIELD_FUNCTIONS,
]);

function isPushed(e: Expression): boolean {
  switch (e.kind) {
    case 'IsNull':
    case 'IsNotNull':
    case 'Cast':
    case 'GetStructField':
    case 'GetArrayStructFields':
    case 'Comparison':
    case 'Arithmetic':
      return true;
    case 'Call':
      return isPushedFunction(e.fn);
    default:
      return false;
  }
}

/** An IF or CASE of which at most one result is not a constant, so that pushing into it repeats no work. */
function isMostlyConstant(e: Expression): e is If | CaseWhen {
  if (e.kind !== 'If' && e.kind !== 'CaseWhen') return false;
  const values = e.kind === 'If' ? [e.whenTrue, e.whenFalse] : caseValues(e);
  return values.filter((value) => !isFoldable(value)).length < 2;
}

function mapResults(e: If | CaseWhen, change: (value: Expression) => Expression): Expression {
  if (e.kind === 'If') return { ...e, whenTrue: change(e.whenTrue), whenFalse: change(e.whenFalse) };
  const branches = e.branches.map(({ condition, value }) => ({ condition, value: change(value) }));
  return { ...e, branches, otherwise: change(e.otherwise ?? nullLiteral(typeOf(e))) };
}

export const pushFoldableIntoBranches = expressionRule({
  name: 'PushFoldableIntoBranches',
  order: 'bottomUp',
  needs: ['If', 'CaseWhen'],
  rewrite(e) {
    if (!isPushed(e)) return e;
    const operands = expressionTree.children(e);
    // By position, since an inlined alias can put one object on both sides.
    const position = operands.findIndex(
      (one, index) => isMostlyConstant(one) && operands.every((other, place) => place === index || isFoldable(other)),
    );
    const choice = operands[position];
    if (!choice || !isMostlyConstant(choice)) return e;
    return mapResults(choice, (value) => {
      let place = 0;
      return mapExpressionChildren(e, (operand) => (place++ === position ? value : operand));
    });
  },
});
