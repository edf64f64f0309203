// Which expressions can fail on some value. A function that is not listed here is taken to be able to, so a misspelt
// name errs on the safe side.

import { isConstant } from '../../functions/core/unknown.js';
import {
  type AggregateCall,
  type Arithmetic,
  type Call,
  type Cast,
  type Expression,
  isCall,
} from '../../ir/expression.js';
import type { FunctionDef } from '../../ir/function-def.js';
import { isFunction } from '../../ir/function-names.js';
import { isFoldable } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import {
  type DataType,
  defaultSize,
  isDatetime,
  isFloating,
  isIntegral,
  isNumeric,
  MAX_PRECISION,
} from '../../types/data-type.js';
import { canUpCast } from '../../types/up-cast.js';

/** `value`: on a bad one, such as a zero or text that is no number. `overflow`: only near the end of a type's range. */
export type Failure = 'value' | 'overflow';

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const NEVER_FAIL = words(`
  coalesce greatest least isnan nanvl named_struct array size array_contains array_position array_remove array_distinct
  array_union array_except array_intersect arrays_overlap array_min array_max sort_array flatten arrays_zip array_join get
  map_keys map_values map_entries transform filter exists forall aggregate zip_with map_filter array_sort
  explode posexplode inline stack json_tuple get_json_object hash xxhash64 crc32 md5 sha1 sha2 hex unhex bin bit_count
  upper lower initcap length octet_length bit_length ascii chr concat concat_ws reverse substring substring_index trim
  ltrim rtrim replace translate overlay mask instr locate find_in_set levenshtein soundex String_lpad String_rpad
  Contains StartsWith EndsWith LikeAll NotLikeAll LikeAny NotLikeAny StringSplitSQL
  signum sqrt cbrt exp expm1 rint ln log log10 log1p log2 power sin cos tan cot sec csc asin acos atan atan2 sinh cosh
  tanh asinh acosh atanh degrees radians hypot factorial Ceil Floor shiftleft shiftright shiftrightunsigned
  year quarter month dayofmonth dayofyear weekday dayofweek weekofyear YearOfWeek dayname monthname HourOfTimestamp
  MinuteOfTimestamp SecondOfTimestamp SecondWithFraction date_add date_sub datediff add_months last_day months_between
  trunc date_trunc unix_date date_from_unix_date unix_seconds unix_millis unix_micros
  rand randn uuid row_number rank dense_rank percent_rank cume_dist ntile lead lag nth_value`);

/** The like, among the calls that only the analyzer and the optimizer make. */
const INTERNAL =
  /^(Unknown|Bitwise|known|Known|normalizenan|mapsort|UnscaledValue|MakeDecimal|might_contain|empty2null|collat|readSidePadding|replicaterows|GetMapValue|Subtract(Dates|Timestamps)|PreciseTimestamp|extract|UnaryPositive|incrementmetric)|StructsToJson|Base64\.encode/;

/** These fail only on a bad pattern, format or zone, which is their second argument. A constant one fails on any row. */
export const FAIL_BY_PATTERN = words(`
  like rlike regexp_extract regexp_extract_all regexp_instr regexp_replace split date_format from_unixtime
  from_utc_timestamp to_utc_timestamp`);

export const OVERFLOW = words('abs round bround RoundCeil RoundFloor TimestampAdd TimestampDiff');
const OVERFLOWING_OPERATORS = words('UnaryMinus AddInterval');

/** These give NULL outside ANSI mode. */
export const FAIL_IF_ANSI = words('element_at elt make_date MakeTimestamp next_day pmod conv');

/** So do these, which fail only on text. */
export const PARSERS = words('UnixTimestamp to_unix_timestamp GetTimestamp');

function castFailure({ child, type, mode }: Cast): Failure | undefined {
  const from = typeOf(child);
  if (mode !== 'ansi' || type.kind === 'string' || canUpCast(from, type)) return undefined;
  if (isDatetime(from) && isDatetime(type)) return undefined;
  if (isNumeric(from) && (isFloating(type) || type.kind === 'boolean')) return undefined;
  return from.kind === 'boolean' && isNumeric(type) ? undefined : 'value';
}

/** Spark widens a decimal result to hold any operands, until it runs out of digits. */
const canOverflow = (type: DataType): boolean =>
  !isFloating(type) && (type.kind !== 'decimal' || type.precision === MAX_PRECISION);

/** These count rows, days or characters, and stay far below the limit of an INT. */
export const MODEST = words(
  'year quarter month dayofmonth dayofyear weekday dayofweek weekofyear datediff length size row_number rank dense_rank',
);
const MODEST_BITS = 28;
const COUNT_BITS = 48;

const isModest = ({ name }: FunctionDef): boolean => MODEST.has(name);
const bitsIn = (type: DataType): number => 8 * defaultSize(type) - 1;

/** The most bits that an integer's magnitude can take, which for a sum or product may exceed those of its type. */
function magnitude(e: Expression): number {
  const bounded = (operand: Expression): number => Math.min(magnitude(operand), bitsIn(typeOf(operand)));
  if (e.kind === 'Literal') return Math.log2(Math.abs(Number(e.value)) + 1);
  if (e.kind === 'Cast' && isIntegral(typeOf(e.child))) return bounded(e.child);
  if (e.kind === 'WindowExpression') return bounded(e.call);
  if (e.kind === 'AggregateCall' && isFunction(e.fn, 'count')) return COUNT_BITS;
  if (e.kind === 'Call' && isModest(e.fn)) return MODEST_BITS;
  if (e.kind !== 'Arithmetic' || !/^[-+*]$/.test(e.operator)) return bitsIn(typeOf(e));
  const [left, right] = [bounded(e.left), bounded(e.right)];
  return e.operator === '*' ? left + right : Math.max(left, right) + 1;
}

function arithmeticFailure(e: Arithmetic, isGuessed: boolean): Failure | undefined {
  const { operator, right, type, mode } = e;
  if (mode !== 'ansi') return undefined;
  if (operator === '/' || operator === '%' || operator === 'div') return isConstant(right) ? undefined : 'value';
  const overflows = isIntegral(type) ? magnitude(e) >= bitsIn(type) : isGuessed || canOverflow(type);
  return overflows ? 'overflow' : undefined;
}

function callFailure({ fn: { name }, args, options }: Call, isAnsi: boolean): Failure | undefined {
  const ansi = options?.ansi ?? isAnsi;
  if (NEVER_FAIL.has(name) || INTERNAL.test(name) || /^try/i.test(name)) return undefined;
  if (FAIL_BY_PATTERN.has(name)) return args[1] && !isFoldable(args[1]) ? 'value' : undefined;
  if (PARSERS.has(name)) return ansi && args[0] && !isDatetime(typeOf(args[0])) ? 'value' : undefined;
  if (OVERFLOW.has(name) || OVERFLOWING_OPERATORS.has(name)) return ansi ? 'overflow' : undefined;
  return !ansi && (FAIL_IF_ANSI.has(name) || name === 'GetArrayItem') ? undefined : 'value';
}

/** `corr` divides by a variance, which may be zero. A sum of narrower numbers has room for ten billion rows, or nearly. */
function aggregateFailure({ fn, args: [value], options }: AggregateCall, isAnsi: boolean): Failure | undefined {
  if (isAnsi && isFunction(fn, 'corr')) return 'value';
  if (!isFunction(fn, 'sum') || !value || !(options?.ansi ?? isAnsi)) return undefined;
  const type = typeOf(value);
  return value.kind !== 'Call' && type.kind === 'long' ? 'overflow' : undefined;
}

/** How this node itself can fail. Under a guessed schema, any number may be an integer. */
export function failureOf(e: Expression, isAnsi: boolean, isGuessed: boolean): Failure | undefined {
  switch (e.kind) {
    case 'Cast':
      return castFailure(e);
    case 'Arithmetic':
      return arithmeticFailure(e, isGuessed);
    case 'Call':
      return callFailure(e, isAnsi);
    case 'AggregateCall':
      return aggregateFailure(e, isAnsi);
    case 'PythonUdf':
      return 'value';
    default:
      return undefined;
  }
}

/** Whether errors in its operands become NULL. */
export const catchesErrors = (e: Expression): boolean => isCall(e, 'TryEval');
