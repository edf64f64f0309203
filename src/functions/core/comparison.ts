import { and, compare, FALSE, isNotNull, longLiteral, not, TRUE } from '../../ir/build.js';
import { mirrored } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import type { Context } from '../../support/context.js';
import { DATETIME_TO_STRING } from '../../support/settings/coercion.js';
import { ANSI } from '../../support/settings/general.js';
import type { ComparisonOperator } from '../../syntax/expression.js';
import {
  type DataType,
  DOUBLE,
  isAnsiInterval,
  isAtomic,
  isIntegral,
  isNumeric,
  isOrderable,
  LONG,
} from '../../types/data-type.js';
import { pow10, rescale } from '../../types/decimal.js';
import { fitsInteger } from '../../types/integers.js';
import { typeSql } from '../../types/type-text.js';
import { asBigInt } from '../../types/value.js';
import { newCast } from './cast.js';
import { checkDeterminate, unifyCollations } from './collation.js';
import { mismatch } from './mismatch.js';
import { mapOperands, meetDecimal, type Operands, promoteTo, settle, typesOf } from './operands.js';
import { ansiStringPartner, widerDecimalType } from './widening.js';

const isEquality = (operator: ComparisonOperator): boolean => operator === '=' || operator === '<=>';

function legacyStringPartner(
  operator: ComparisonOperator,
  a: DataType,
  b: DataType,
  context: Context,
): DataType | undefined {
  if ((a.kind === 'string') === (b.kind === 'string')) return undefined;
  const [string, other] = a.kind === 'string' ? [a, b] : [b, a];
  if (other.kind === 'null') return string;
  if (other.kind === 'decimal') return DOUBLE;
  const mayBeText = other.kind === 'date' || (other.kind === 'timestamp' && !isEquality(operator));
  if (mayBeText && context.settings.get(DATETIME_TO_STRING)) return string;
  return isAtomic(other) && !isAnsiInterval(other) ? other : undefined;
}

/** `i > 1.5` is `i > 1`, which spares a cast of the column. */
function againstDecimalLiteral(operator: ComparisonOperator, [left, right]: Operands): Expression | undefined {
  const literalFirst = typeOf(left).kind === 'decimal';
  const [integer, bound] = literalFirst ? [right, left] : [left, right];
  if (isEquality(operator) || bound.kind !== 'Literal' || bound.value === null) return undefined;
  if (bound.type.kind !== 'decimal' || !isIntegral(typeOf(integer))) return undefined;
  const test = literalFirst ? mirrored(operator) : operator;
  const [unscaled, { scale }] = [asBigInt(bound.value), bound.type];
  const outward = rescale(unscaled, scale, 0, unscaled < 0n ? 'floor' : 'ceiling');
  if (!fitsInteger(outward, LONG)) return unscaled < 0n === test.startsWith('>') ? TRUE : FALSE;
  const whole = longLiteral(rescale(unscaled, scale, 0, test === '>' || test === '<=' ? 'floor' : 'ceiling'));
  return literalFirst ? compare(operator, whole, integer) : compare(operator, integer, whole);
}

/** With ANSI off, `flag = 1` is `flag` and `flag = 0` is `NOT flag`. */
function booleanAgainstDigit(operator: ComparisonOperator, [left, right]: Operands): Expression | undefined {
  const [flag, digit] = typeOf(left).kind === 'boolean' ? [left, right] : [right, left];
  if (typeOf(flag).kind !== 'boolean' || digit.kind !== 'Literal' || !isNumeric(digit.type) || digit.value === null)
    return undefined;
  const isOne = digit.type.kind === 'decimal' ? digit.value === pow10(digit.type.scale) : Number(digit.value) === 1;
  if (!isOne && Number(digit.value) !== 0) return undefined;
  const test = isOne ? flag : not(flag);
  return operator === '=' ? test : and(isNotNull(flag), test);
}

export function checkOrderable(what: string, type: DataType): void {
  checkDeterminate(type);
  if (!isOrderable(type))
    throw mismatch('INVALID_ORDERING_TYPE', `${what} cannot compare values of type ${typeSql(type)}.`);
}

export function resolveComparison(
  operator: ComparisonOperator,
  left: Expression,
  right: Expression,
  context: Context,
): Expression {
  const ansi = context.settings.get(ANSI);
  const [first = left, second = right] = unifyCollations([left, right], context);
  let operands: Operands = [first, second];
  const [a, b] = typesOf(operands);
  operands = promoteTo(
    operands,
    ansi ? ansiStringPartner(a, b) : legacyStringPartner(operator, a, b, context),
    context,
  );
  if (!ansi && isEquality(operator)) {
    const test = booleanAgainstDigit(operator, operands);
    if (test) return test;
    operands = mapOperands(operands, (e, other) =>
      typeOf(e).kind === 'boolean' && isNumeric(other) ? newCast(e, other, context) : e,
    );
  }
  const rewritten = againstDecimalLiteral(operator, operands);
  if (rewritten) {
    return rewritten.kind === 'Comparison'
      ? resolveComparison(operator, rewritten.left, rewritten.right, context)
      : rewritten;
  }
  operands = meetDecimal(operands, context);
  const [x, y] = typesOf(operands);
  if (x.kind === 'decimal' && y.kind === 'decimal')
    operands = promoteTo(operands, widerDecimalType(x, y, context), context);
  operands = settle(operator, operands, 'any', context);
  checkOrderable(operator, typeOf(operands[0]));
  return compare(operator, ...operands);
}
