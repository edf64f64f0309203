import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { ALLOW_PRECISION_LOSS } from '../../support/settings/coercion.js';
import { BYTE, type DataType, DOUBLE, INT, isFloating, LONG, STRING } from '../../types/data-type.js';
import { decimalResultType, rescale } from '../../types/decimal.js';
import { absolute, bitsOf, wrapInteger } from '../../types/integers.js';
import { asInteger, type Value } from '../../types/value.js';
import { numericOperands } from '../core/arithmetic.js';
import { checkedInteger } from '../core/arithmetic-value.js';
import { resolveShift } from '../core/bitwise.js';
import type { CallValues } from '../table/call-values.js';
import { coerce } from '../table/checks.js';
import {
  type Args,
  argumentType,
  dispatch,
  FIRST,
  type FunctionRow,
  type FunctionTable,
  type RowScope,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';

function real(shown: string, compute: (x: number) => number | null, traits?: ScalarTraits): ScalarRow {
  return scalar('double', DOUBLE, { shown, nullable: true, value: (a) => compute(a.number(0)), ...traits });
}

function real2(shown: string, compute: (x: number, y: number) => number, traits?: ScalarTraits): ScalarRow {
  return scalar('double, double', DOUBLE, { shown, value: (a) => compute(a.number(0), a.number(1)), ...traits });
}

/** Logarithms give null, not NaN, outside their domain. */
const above = (limit: number, compute: (x: number) => number) => (x: number) => (x <= limit ? null : compute(x));

/** V8 and the JVM share an algorithm, but V8 corrects its last digit at 1. */
const exp = (x: number): number => (x === 1 ? Math.E + 2 * Number.EPSILON : Math.exp(x));

function halfEven(x: number): number {
  const nearest = Math.round(x);
  return Math.abs(x % 1) === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

function shift(name: 'shiftleft' | 'shiftright' | 'shiftrightunsigned'): FunctionRow {
  return dispatch('any, any', (args, scope) => resolveShift(name, at(args, 0), at(args, 1), scope));
}

function magnitude(a: CallValues): Value {
  const { type } = a.call;
  if (isFloating(type)) return Math.abs(a.number(0));
  const size = absolute(asInteger(a.value(0)));
  return type.kind === 'decimal' ? size : checkedInteger(size, type, a.mode);
}

function remainderType(args: Args, { settings }: RowScope): DataType {
  const [left, right] = [argumentType(args, 0), argumentType(args, 1)];
  if (left.kind !== 'decimal' || right.kind !== 'decimal') return left;
  return decimalResultType('%', left, right, settings.get(ALLOW_PRECISION_LOSS));
}

function positiveRemainder(a: CallValues): Value {
  const { type } = a.call;
  if (Number(a.value(1)) === 0) {
    if (a.ansi) throw new SqlError('REMAINDER_BY_ZERO', '`pmod` divides by zero.');
    return null;
  }
  if (isFloating(type)) {
    const rest = a.number(0) % a.number(1);
    const result = rest < 0 ? (rest + a.number(1)) % a.number(1) : rest;
    return type.kind === 'float' ? Math.fround(result) : result;
  }
  const operand = (index: number): bigint => {
    const own = a.type(index);
    const value = asInteger(a.value(index));
    return own.kind === 'decimal' && type.kind === 'decimal' ? rescale(value, own.scale, type.scale) : value;
  };
  const [rest, divisor] = [operand(0) % operand(1), operand(1)];
  const result = rest < 0n ? (rest + divisor) % divisor : rest;
  return type.kind === 'decimal' ? result : wrapInteger(result, type);
}

function bucket(a: CallValues): Value {
  const [value, from, to, count] = [Number(a.value(0)), Number(a.value(1)), Number(a.value(2)), a.long(3)];
  if (count <= 0n || Number.isNaN(value) || from === to || !Number.isFinite(from) || !Number.isFinite(to)) return null;
  if (from < to ? value < from : value > from) return 0n;
  if (from < to ? value >= to : value <= to) return count + 1n;
  return BigInt(Math.trunc((Number(count) * (value - from)) / (to - from))) + 1n;
}

const MAX_UNSIGNED = 2n ** 64n - 1n;

function convertBase(a: CallValues): Value {
  const [text, from, to] = [a.text(0).trim(), a.number(1), a.number(2)];
  if (text === '' || [from, Math.abs(to)].some((base) => base < 2 || base > 36)) return null;
  const negative = text.startsWith('-');
  let value = 0n;
  for (const character of text.slice(Number(negative))) {
    const digit = Number.parseInt(character, from);
    if (Number.isNaN(digit)) break;
    value = value * BigInt(from) + BigInt(digit);
    if (value <= MAX_UNSIGNED) continue;
    if (a.ansi) throw new SqlError('ARITHMETIC_OVERFLOW', `\`conv\` cannot fit ${text} in 64 bits.`);
    value = MAX_UNSIGNED;
    break;
  }
  const signed = BigInt.asIntN(64, value);
  if (to < 0) return `${negative && signed >= 0n ? '-' : ''}${signed.toString(-to).toUpperCase()}`;
  const unsigned = negative ? BigInt.asUintN(64, signed < 0n ? -1n : -signed) : value;
  return unsigned.toString(to).toUpperCase();
}

function bitAt(a: CallValues): Value {
  const position = a.number(1);
  if (position < 0 || position >= bitsOf(a.type(0))) {
    throw new SqlError('INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE', `The value has no bit ${position}.`);
  }
  return Number((asInteger(a.value(0)) >> BigInt(position)) & 1n);
}

const binaryDigits = (value: bigint): string => BigInt.asUintN(64, value).toString(2);

function factorial(n: number): bigint {
  return n === 0 ? 1n : BigInt(n) * factorial(n - 1);
}

export const mathTable = (): FunctionTable => ({
  abs: scalar('numeric|yearMonth|dayTime', FIRST, { generic: 'numeric T => T', keeps: ['mode'], value: magnitude }),
  pmod: scalar('any, any', remainderType, {
    prepare: (args, scope) => numericOperands('pmod', at(args, 0), at(args, 1), scope),
    nullable: true,
    keeps: ['mode'],
    value: positiveRemainder,
  }),
  signum: scalar('double|yearMonth|dayTime', DOUBLE, {
    aliases: ['sign'],
    shown: 'SIGNUM',
    nullable: true,
    value: (a) => Math.sign(Number(a.value(0))),
  }),
  e: scalar('', DOUBLE, { shown: 'E', value: () => Math.E }),
  pi: scalar('', DOUBLE, { shown: 'PI', value: () => Math.PI }),
  sqrt: real('SQRT', Math.sqrt),
  cbrt: real('CBRT', Math.cbrt),
  exp: real('EXP', exp),
  expm1: real('EXPM1', Math.expm1),
  power: real2('POWER', Math.pow, { aliases: ['pow'] }),
  hypot: real2('HYPOT', Math.hypot),
  rint: real('rint', halfEven),
  ln: real('ln', above(0, Math.log)),
  log10: real('LOG10', above(0, Math.log10)),
  log1p: real('LOG1P', above(-1, Math.log1p)),
  log2: real(
    'LOG2',
    above(0, (x) => Math.log(x) / Math.log(2)),
  ),
  log: scalar('double, double?', DOUBLE, {
    prepare: (args, scope) => (args.length === 1 ? [scope.call('e'), ...args] : args),
    shown: 'LOG',
    nullable: true,
    value: (a) => (a.number(0) <= 0 || a.number(1) <= 0 ? null : Math.log(a.number(1)) / Math.log(a.number(0))),
  }),
  sin: real('SIN', Math.sin),
  cos: real('COS', Math.cos),
  tan: real('TAN', Math.tan),
  cot: real('COT', (x) => 1 / Math.tan(x)),
  sec: real('SEC', (x) => 1 / Math.cos(x)),
  csc: real('CSC', (x) => 1 / Math.sin(x)),
  asin: real('ASIN', Math.asin),
  acos: real('ACOS', Math.acos),
  atan: real('ATAN', Math.atan),
  atan2: real2('ATAN2', (y, x) => Math.atan2(y + 0, x + 0)),
  sinh: real('SINH', Math.sinh),
  cosh: real('COSH', Math.cosh),
  tanh: real('TANH', Math.tanh),
  asinh: real('ASINH', (x) => (x === Number.NEGATIVE_INFINITY ? x : Math.log(x + Math.sqrt(x * x + 1)))),
  acosh: real('ACOSH', (x) => Math.log(x + Math.sqrt(x * x - 1))),
  atanh: real('ATANH', (x) => 0.5 * (Math.log1p(x) - Math.log1p(-x))),
  degrees: real('DEGREES', (x) => x * (180 / Math.PI)),
  radians: real('RADIANS', (x) => x * (Math.PI / 180)),
  factorial: scalar('int', LONG, {
    nullable: true,
    value: (a) => (a.number(0) < 0 || a.number(0) > 20 ? null : factorial(a.number(0))),
  }),
  width_bucket: scalar('double|yearMonth|dayTime, any, any, long', LONG, {
    prepare(args, scope) {
      const { kind } = typeOf(at(args, 0));
      const family = kind === 'yearMonth' || kind === 'dayTime' ? kind : DOUBLE;
      return coerce(args, [family, family, family, LONG], scope);
    },
    nullable: true,
    value: bucket,
  }),
  bin: scalar('long', STRING, { value: (a) => binaryDigits(a.long(0)) }),
  conv: scalar('string, int, int', FIRST, { extra: '$ansi', nullable: true, value: convertBase }),

  bit_count: scalar('integral|boolean', INT, {
    exact: true,
    value: (a) =>
      binaryDigits(a.type(0).kind === 'boolean' ? BigInt(a.value(0) === true) : asInteger(a.value(0))).replaceAll(
        '0',
        '',
      ).length,
  }),
  bit_get: scalar('integral, int', BYTE, { aliases: ['getbit'], value: bitAt }),
  shiftleft: shift('shiftleft'),
  shiftright: shift('shiftright'),
  shiftrightunsigned: shift('shiftrightunsigned'),
});
