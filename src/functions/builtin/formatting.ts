import type { Expression } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { type DataType, isDatetime, isFloating, isIntegral, STRING } from '../../types/data-type.js';
import {
  DEFAULT_DECIMAL,
  type Decimal,
  numberToDecimal,
  parseDecimal,
  plainDecimalText,
  rescale,
} from '../../types/decimal.js';
import { bitsOf, type Rounding } from '../../types/integers.js';
import { asInteger, type Value } from '../../types/value.js';
import { valueText } from '../../types/value-text.js';
import { EvaluationLimit, guardSize } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';
import { constantAt } from '../table/checks.js';
import {
  type Args,
  type CallScope,
  dispatch,
  FIRST,
  type FunctionTable,
  internal,
  type ScalarRow,
  scalar,
} from '../table/row.js';
import { formatNumber, parseNumber, readNumberFormat } from './number-format.js';

const grouped = (text: string): string => text.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US'));

function fixed({ unscaled, scale }: Decimal, places: number, rounding: Rounding): string {
  guardSize(places);
  const text = plainDecimalText(rescale(unscaled, scale, places, rounding), places);
  return unscaled < 0n && !text.startsWith('-') ? `-${text}` : text;
}

/** `exact` asks for a double's true value, in place of the shortest decimal that reads back as it. */
function decimalAt(a: CallValues, index: number, exact = false): Decimal {
  const type = a.type(index);
  if (!isFloating(type))
    return { unscaled: asInteger(a.value(index)), scale: type.kind === 'decimal' ? type.scale : 0 };
  const number = a.number(index);
  const decimal = exact && Math.abs(number) < 1e15 ? parseDecimal(number.toFixed(100)) : numberToDecimal(number);
  if (decimal) return decimal;
  throw new EvaluationLimit('it formats a number that is not finite');
}

function separated(a: CallValues): Value {
  const number = decimalAt(a, 0, true);
  if (a.type(1).kind !== 'string') return a.number(1) < 0 ? null : grouped(fixed(number, a.number(1), 'halfEven'));
  const match = /^([#,]*,###|[#,]*,##0|#+|#*0)(?:\.(0*)(#*))?$/.exec(a.text(1));
  if (!match) throw new EvaluationLimit(`it uses the number format '${a.text(1)}'`);
  const [, whole = '', required = '', optional = ''] = match;
  const [digits = '', fraction = ''] = fixed(number, required.length + optional.length, 'halfEven').split('.');
  const kept = fraction.replace(/0+$/, '').padEnd(required.length, '0');
  const head = whole.endsWith('#') && required !== '' ? digits.replace(/^(-?)0$/, '$1') : digits;
  return `${whole.includes(',') ? grouped(head) : head}${kept && `.${kept}`}`;
}

function converted(a: CallValues, index: number, conversion: string, precision: number | undefined): string {
  const [value, type] = [a.value(index), a.type(index)];
  const isPlain = isIntegral(type) || isFloating(type) || ['string', 'decimal', 'boolean'].includes(type.kind);
  if (conversion === 'b') return `${value !== null && value !== false}`;
  if (value === null) return 'null'.slice(0, precision);
  if (conversion === 's' && isPlain) return valueText(value, type, a.timeZone).slice(0, precision);
  if (conversion === 'f' && isFloating(type)) return fixed(decimalAt(a, index), precision ?? 6, 'halfUp');
  if (conversion === 'e' && isFloating(type))
    return a
      .number(index)
      .toExponential(Math.min(precision ?? 6, 100))
      .replace(/(?<=e[-+])\d$/, '0$&');
  if (conversion === 'd' && isIntegral(type)) return `${value}`;
  if (conversion === 'x' && isIntegral(type)) return BigInt.asUintN(bitsOf(type), asInteger(value)).toString(16);
  throw new EvaluationLimit(`it formats a ${type.kind} with %${conversion}`);
}

function justified(text: string, flags: string, width: number): string {
  guardSize(width);
  const signed = flags.includes('+') && !text.startsWith('-') ? `+${text}` : text;
  const body = flags.includes(',') ? grouped(signed) : signed;
  if (flags.includes('-')) return body.padEnd(width);
  if (!flags.includes('0')) return body.padStart(width);
  return body.replace(/^[-+]?/, (sign) => sign + '0'.repeat(Math.max(0, width - body.length)));
}

/** The common part of Java's `Formatter`. */
function printf(a: CallValues): Value {
  if (a.value(0) === null) return null;
  let [next, size] = [1, 0];
  const specifier = /%(?:(\d+)\$)?([-+0,]*)(\d*)(?:\.(\d+))?(.?)/g;
  return a
    .text(0)
    .replace(specifier, (_, position?: string, flags = '', width = '', precision?: string, letter = '') => {
      if (letter === '%' || letter === 'n') return letter === '%' ? '%' : '\n';
      const index = position === undefined ? next++ : Number(position);
      if (index < 1 || index >= a.count)
        throw new SqlError('INVALID_FORMAT', `'${a.text(0)}' refers to a missing argument.`);
      const text = converted(a, index, letter.toLowerCase(), precision === undefined ? undefined : Number(precision));
      size += Math.max(text.length, Number(width));
      guardSize(size);
      return justified(letter === letter.toLowerCase() ? text : text.toUpperCase(), flags, Number(width));
    });
}

/** Also refuses a format that is not valid. */
function formatType(args: Args, scope: CallScope): DataType {
  const format = constantAt(args, 1, scope);
  return typeof format === 'string' ? readNumberFormat(format).type : DEFAULT_DECIMAL;
}

function numberParser(strict: boolean): ScalarRow {
  return scalar('string, const string', formatType, {
    nullable: strict ? undefined : true,
    value(a) {
      const value = parseNumber(a.text(0), readNumberFormat(a.text(1)));
      if (value !== undefined || !strict) return value ?? null;
      throw new SqlError('INVALID_FORMAT.MISMATCH_INPUT', `'${a.text(0)}' does not follow the format '${a.text(1)}'.`);
    },
  });
}

function toChar(args: Args, scope: CallScope): Expression {
  if (isDatetime(FIRST(args)) || FIRST(args).kind === 'binary')
    requireSyntax(scope, '`to_char` of dates and binary values', undefined, 'DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE');
  if (isDatetime(FIRST(args))) return scope.call('date_format', ...args);
  if (FIRST(args).kind !== 'binary') return scope.call('ToCharacter', ...args);
  const format = constantAt(args, 1, scope);
  if (format === undefined) throw new SqlError('NON_FOLDABLE_ARGUMENT', 'The format of a binary must be a constant.');
  const name = `${format}`.toLowerCase().trim();
  if (name === 'hex' || name === 'base64') return scope.call(name, at(args, 0));
  if (name === 'utf-8') return scope.call('StringDecode', ...args);
  throw new SqlError('INVALID_PARAMETER_VALUE.BINARY_FORMAT', "A binary is written as 'hex', 'base64' or 'utf-8'.");
}

export const formattingTable = (): FunctionTable => ({
  format_number: scalar('numeric, int|string', STRING, { exact: true, nullable: true, value: separated }),
  format_string: scalar('string, any...', FIRST, {
    aliases: ['printf'],
    nullable: 'first',
    nullTolerant: true,
    valueWithNulls: printf,
  }),
  to_char: dispatch('any, any', toChar, { synonyms: ['to_varchar'] }),
  ToCharacter: internal(
    scalar('decimal, const string', STRING, {
      shown: 'to_char',
      prepare(args, scope) {
        formatType(args, scope);
        return args;
      },
      value: (a) => formatNumber(a.long(0), decimalAt(a, 0).scale, readNumberFormat(a.text(1))),
    }),
  ),
  to_number: numberParser(true),
  try_to_number: numberParser(false),
});
