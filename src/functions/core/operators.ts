// Types the operators and conditional forms of SQL, adding the casts that Spark's analyzer adds.
import { and, ifElse, not, nullLiteral, or } from '../../ir/build.js';
import type { Branch, Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import { at, zip } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import type { BinaryOperator, Unary } from '../../syntax/expression.js';
import { BOOLEAN, type DataType, sameStructure, typeEquals } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import { resolveArithmetic } from './arithmetic.js';
import { resolveBitwise, resolveBitwiseNot, resolveShift } from './bitwise.js';
import { castTo, evalMode, newCast } from './cast.js';
import { coerceArguments, unify, widerType } from './coercion.js';
import { indeterminateCollation, unifyCollations } from './collation.js';
import { checkOrderable, resolveComparison } from './comparison.js';
import { mismatch, typeList } from './mismatch.js';
import { meetDecimal, type Operands, promoteStrings, settle } from './operands.js';
import { resolveSign } from './sign.js';

export function resolveUnary(operator: Unary['operator'], e: Expression, context: Context): Expression {
  if (operator === 'not') return not(at(coerceArguments('NOT', [e], [BOOLEAN], context), 0));
  return operator === '~' ? resolveBitwiseNot(e, context) : resolveSign(operator, e, context);
}

function resolveLogical(operator: 'and' | 'or', operands: Operands, context: Context): Expression {
  const promoted = evalMode(context) === 'ansi' ? promoteStrings(operands, context) : operands;
  return (operator === 'and' ? and : or)(
    ...settle(operator.toUpperCase(), meetDecimal(promoted, context), BOOLEAN, context),
  );
}

export function resolveBinary(
  operator: Exclude<BinaryOperator, '||'>,
  left: Expression,
  right: Expression,
  context: Context,
): Expression {
  switch (operator) {
    case 'and':
    case 'or':
      return resolveLogical(operator, [left, right], context);
    case '&':
    case '|':
    case '^':
      return resolveBitwise(operator, left, right, context);
    case '<<':
    case '>>':
    case '>>>':
      return resolveShift(operator, left, right, context);
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case 'div':
      return resolveArithmetic(operator, left, right, context);
    default:
      return resolveComparison(operator, left, right, context);
  }
}

export function resolveIn(value: Expression, list: readonly Expression[], context: Context): Expression {
  let all = unifyCollations([value, ...list], context);
  const types = all.map(typeOf);
  const first = at(types, 0);
  const wider = types.every((type) => typeEquals(type, first)) ? undefined : widerType(types, context);
  if (wider) all = all.map((e) => newCast(e, wider, context));
  else if (!types.every((type) => sameStructure(type, first))) {
    throw mismatch('DATA_DIFF_TYPES', `The values of IN have no common type: ${typeList(types)}.`);
  }
  checkOrderable('IN', wider ?? first);
  return { kind: 'In', child: at(all, 0), list: all.slice(1) };
}

/** The types to which both sides of `(a, b) IN (SELECT x, y …)` are cast. */
export function inSubqueryTypes(left: readonly DataType[], right: readonly DataType[], context: Context): DataType[] {
  return zip(left, right).map(([a, b]) => {
    if (a.kind === 'string' && b.kind === 'string' && a.collation !== b.collation) throw indeterminateCollation();
    const type = widerType([a, b], context) ?? (sameStructure(a, b) ? a : undefined);
    if (!type) throw mismatch('IN_SUBQUERY_DATA_TYPE_MISMATCH', `IN cannot compare ${typeList([a, b])}.`);
    checkOrderable('IN', type);
    return type;
  });
}

function checkCondition(construct: string, condition: Expression): void {
  const type = typeOf(condition);
  if (type.kind === 'boolean') return;
  throw mismatch('UNEXPECTED_INPUT_TYPE', `The condition of ${construct} must be BOOLEAN, not ${typeSql(type)}.`);
}

export function resolveCase(
  branches: readonly Branch[],
  otherwise: Expression | undefined,
  context: Context,
): Expression {
  const written = branches.map((branch) => branch.value);
  const values = unify('CASE', otherwise ? [...written, otherwise] : written, context);
  for (const { condition } of branches) checkCondition('WHEN', condition);
  return {
    kind: 'CaseWhen',
    branches: zip(branches, values).map(([{ condition }, value]) => ({ condition, value })),
    otherwise: values[branches.length],
  };
}

export function resolveIf(test: Expression, whenTrue: Expression, whenFalse: Expression, context: Context): Expression {
  let condition = test;
  if (typeOf(test).kind === 'null')
    condition = test.kind === 'Literal' ? nullLiteral(BOOLEAN) : castTo(test, BOOLEAN, context);
  checkCondition('IF', condition);
  const values = unify('IF', [whenTrue, whenFalse], context);
  return ifElse(condition, at(values, 0), at(values, 1));
}
