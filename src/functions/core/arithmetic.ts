import type { EvalMode, Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import type { Context } from '../../support/context.js';
import { ALLOW_PRECISION_LOSS } from '../../support/settings/coercion.js';
import type { ArithmeticOperator } from '../../syntax/expression.js';
import { type DataType, DOUBLE, isIntegral, isNumeric, LONG } from '../../types/data-type.js';
import { decimalResultType } from '../../types/decimal.js';
import { castTo, evalMode, newCast } from './cast.js';
import type { Expected } from './coercion.js';
import { resolveDatetimeDifference, resolveDatetimeSum } from './datetime-arithmetic.js';
import { resolveScaling } from './interval-scaling.js';
import { mapOperands, meetDecimal, type Operands, promoteStrings, settle, typesOf } from './operands.js';
import { NUMBER_OR_INTERVAL } from './sign.js';

const OPERAND_TYPES: Readonly<Record<ArithmeticOperator, Expected>> = {
  '+': NUMBER_OR_INTERVAL,
  '-': NUMBER_OR_INTERVAL,
  '*': 'numeric',
  '%': 'numeric',
  '/': [DOUBLE, 'decimal'],
  div: [LONG, 'decimal', 'yearMonth', 'dayTime'],
};

/** Both sides of a numeric function that is coerced like an operator, such as `pmod`. */
export function numericOperands(name: string, left: Expression, right: Expression, context: Context): Operands {
  return settle(name, meetDecimal(promoteStrings([left, right], context), context), 'numeric', context);
}

function widenForDivision(operator: ArithmeticOperator, operands: Operands, context: Context): Operands {
  if (operator === 'div') return mapOperands(operands, (e) => (isIntegral(typeOf(e)) ? castTo(e, LONG, context) : e));
  const types = typesOf(operands);
  if (operator !== '/' || types[0].kind === 'double' || types[0].kind === 'decimal') return operands;
  const allNumbers = types.every((type) => isNumeric(type) || type.kind === 'null');
  return allNumbers ? mapOperands(operands, (e) => newCast(e, DOUBLE, context)) : operands;
}

function resultType(operator: ArithmeticOperator, operands: Operands, context: Context): DataType {
  if (operator === 'div') return LONG;
  const [a, b] = typesOf(operands);
  if (a.kind !== 'decimal' || b.kind !== 'decimal') return a;
  return decimalResultType(operator, a, b, context.settings.get(ALLOW_PRECISION_LOSS));
}

function resolveTemporal(
  operator: ArithmeticOperator,
  left: Expression,
  right: Expression,
  context: Context,
): Expression | undefined {
  if (operator === '+') return resolveDatetimeSum(left, right, context);
  if (operator === '-') return resolveDatetimeDifference(left, right, context);
  return operator === '*' || operator === '/' ? resolveScaling(operator, left, right, context) : undefined;
}

export function resolveArithmetic(
  operator: ArithmeticOperator,
  left: Expression,
  right: Expression,
  context: Context,
  mode: EvalMode = evalMode(context),
): Expression {
  const temporal = resolveTemporal(operator, left, right, context);
  if (temporal) return temporal;
  const numbers = widenForDivision(operator, meetDecimal(promoteStrings([left, right], context), context), context);
  const operands = settle(operator, numbers, OPERAND_TYPES[operator], context);
  const type = resultType(operator, operands, context);
  return { kind: 'Arithmetic', operator, left: operands[0], right: operands[1], type, mode };
}
