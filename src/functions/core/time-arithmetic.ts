// A TIME plus or minus an interval, and the difference of two times.
import { intLiteral } from '../../ir/build.js';
import type { Call, Expression } from '../../ir/expression.js';
import type { FunctionDef } from '../../ir/function-def.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { DAY_TIME, type DataType } from '../../types/data-type.js';
import { MICROS_PER_DAY } from '../../types/datetime.js';
import { DAY_TIME_FIELDS } from '../../types/interval.js';
import { asBigInt } from '../../types/value.js';
import { callText, defineFunction, makeCall } from '../define.js';
import { overflow } from './arithmetic-value.js';
import { checkTimeEnabled } from './cast.js';
import { infix, onValues } from './operator-function.js';
import { resolveSign } from './sign.js';

function method(name: string, evaluate: FunctionDef['evaluate']): FunctionDef {
  return defineFunction(name, {
    nullable: () => true,
    text: (call, printer) => `static_invoke(${callText(`DateTimeUtils.${name}`, call.args, printer)})`,
    evaluate,
  });
}

const ADD_METHOD = method('timeAddInterval', (call, evaluator) => {
  const [time, interval] = [evaluator.value(at(call.args, 0)), evaluator.value(at(call.args, 2))];
  if (time === null || interval === null) return null;
  const sum = asBigInt(time) + asBigInt(interval) * 1000n;
  if (sum < 0n || sum >= MICROS_PER_DAY * 1000n) throw overflow(call.type, 'DATETIME_OVERFLOW');
  return sum;
});

const SUBTRACT_METHOD = method(
  'subtractTimes',
  onValues((end, start) => (asBigInt(end) - asBigInt(start)) / 1000n),
);

const precisionOf = (type: DataType): number => (type.kind === 'time' ? type.precision : 0);

function addMethodCall(time: Expression, interval: Expression, type: DataType): Call {
  const by = typeOf(interval);
  const lastField = intLiteral(by.kind === 'dayTime' ? DAY_TIME_FIELDS.indexOf(by.end) : 0);
  return makeCall(
    ADD_METHOD,
    [time, intLiteral(precisionOf(typeOf(time))), interval, lastField, intLiteral(precisionOf(type))],
    type,
  );
}

function operator(name: string, symbol: string, replacement: FunctionDef['replacement']): FunctionDef {
  return defineFunction(name, { nullIntolerant: false, nullable: () => true, text: infix(symbol), replacement });
}

const MOVE = {
  '+': operator('TimeAddInterval', '+', ({ args, type }) => addMethodCall(at(args, 0), at(args, 1), type)),
  '-': operator('TimeSubInterval', '-', ({ args, type }, context) =>
    addMethodCall(at(args, 0), resolveSign('-', at(args, 1), context), type),
  ),
};
const SUBTRACT_TIMES = operator('SubtractTimes', '-', (call) => ({ ...call, fn: SUBTRACT_METHOD }));

/** Undefined unless `time` is a TIME, and `other` can be added to it or taken from it. */
export function resolveTimeArithmetic(
  symbol: '+' | '-',
  time: Expression,
  other: Expression,
  context: Context,
): Expression | undefined {
  const [a, b] = [typeOf(time), typeOf(other)];
  if (a.kind !== 'time' || (b.kind !== 'dayTime' && (b.kind !== 'time' || symbol === '+'))) return undefined;
  checkTimeEnabled(context);
  if (b.kind === 'time') return makeCall(SUBTRACT_TIMES, [time, other], { ...DAY_TIME, start: 'hour' });
  return makeCall(MOVE[symbol], [time, other], b.end === 'second' ? { kind: 'time', precision: 6 } : a);
}
