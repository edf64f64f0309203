// Dates and timestamps to and from text and epoch counts.

import type { Call, Expression } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { TIME_PARSER_POLICY } from '../../support/settings/functions.js';
import { DATE, type DataType, INT, isFloating, LONG, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/data-type.js';
import { MICROS_PER_SECOND } from '../../types/datetime.js';
import { floorDiv } from '../../types/integers.js';
import { typeObjectText } from '../../types/type-text.js';
import { asBigInt, asInteger, type Value } from '../../types/value.js';
import { checkedInteger } from '../core/arithmetic-value.js';
import { makeCast } from '../core/cast.js';
import { castValue } from '../core/cast-value.js';
import { defaultTimestampType } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import {
  type Args,
  dispatch,
  type FunctionRow,
  type FunctionTable,
  internal,
  type ResultType,
  type RowScope,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';
import { varied } from '../table/varied.js';
import { formatLegacy, formatTimestamp } from './format.js';
import { parseLegacy } from './legacy-parse.js';
import { legacyItems, readLegacyPattern } from './legacy-pattern.js';
import { parseWithPattern } from './parse.js';

const DEFAULT_PATTERN = 'yyyy-MM-dd HH:mm:ss';
const MOMENT = 'string|date|timestamp|timestampNtz';

/** How Spark prints an argument that it holds as an option. */
export function optionText(arg: Expression | undefined, printer: Printer): string {
  return arg ? `Some(${printer.print(arg)})` : 'None';
}

/** A time with no zone is always read by the new parser. */
function parseByPolicy(a: CallValues, zone: string | undefined): bigint | undefined {
  const [text, pattern] = [a.text(0), a.text(1)];
  const policy = a.evaluator.context.settings.get(TIME_PARSER_POLICY);
  if (zone === undefined || policy === 'CORRECTED') return parseWithPattern(text, pattern, zone);
  const legacy = (): bigint | undefined => parseLegacy(text, readLegacyPattern(pattern), zone);
  if (policy === 'LEGACY') return legacy();
  const parsed = parseWithPattern(text, pattern, zone);
  if (parsed !== undefined || !legacyItems(pattern) || legacy() === undefined) return parsed;
  const message = `Only the legacy parser reads '${text}' as '${pattern}'. Set ${TIME_PARSER_POLICY.key} to choose one.`;
  throw new SqlError('INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER', message);
}

/** `instant` in the pattern that is the second argument. */
function formatByPolicy(instant: bigint, a: CallValues): string {
  const legacy = a.evaluator.context.settings.get(TIME_PARSER_POLICY) === 'LEGACY';
  return (legacy ? formatLegacy : formatTimestamp)(instant, a.text(1), a.timeZone);
}

/** The first argument as a timestamp: text is read with the pattern, and anything else stands as it is. */
function timestampOf(a: CallValues, type: DataType): Value {
  const [value, from] = [a.value(0), a.type(0)];
  if (value === null) return null;
  if (from.kind !== 'string') return from.kind === 'date' ? castValue(value, from, type, 'ansi', a.timeZone) : value;
  if (a.value(1) === null) return null;
  const parsed = parseByPolicy(a, type.kind === 'timestamp' ? a.timeZone : undefined);
  if (parsed === undefined && a.ansi) {
    throw new SqlError('CANNOT_PARSE_TIMESTAMP', `'${a.text(0)}' is not a timestamp of the pattern '${a.text(1)}'.`);
  }
  return parsed ?? null;
}

function parsing(args: Args, scope: RowScope, { type, options }: Call): Expression {
  const ansi = options?.strict === true;
  const cast = (child: Expression): Expression => makeCast(child, type, ansi ? 'ansi' : 'legacy', scope);
  if (args.length === 1) {
    return cast(at(args, 0));
  }
  const read = type.kind === 'date' ? TIMESTAMP : type;
  const lenient =
    type.kind === 'date' && !scope.spark.has('parsesDatesAsTimestamps') ? 'try_to_date' : 'try_to_timestamp';
  const parsed = varied(scope.call('GetTimestamp', ...args), {
    type: read,
    options: { ansi, lenient, type: typeObjectText(read) },
  });
  return type.kind === 'date' ? cast(parsed) : parsed;
}

/** `to_date`, `to_timestamp` and their kin. A `try_` form is the plain one as it works with ANSI off. */
function parser(name: string, takes: string, gives: ResultType): FunctionRow {
  return scalar(`${takes}, string?`, gives, {
    replace: parsing,
    options: (_, scope) => ({ strict: scope.ansi && !name.startsWith('try_') }),
    plan(call, printer) {
      const target = call.type.kind === 'date' ? '' : ` ${typeObjectText(call.type)},`;
      return fill(`${name}($0, ${call.args.length > 1 ? 'Some($1)' : 'None'},${target} $zone, $strict)`, call, printer);
    },
  });
}

function epochSeconds(shown: string): FunctionRow {
  return scalar(`${MOMENT}, string?`, LONG, {
    shown,
    defaults: [DEFAULT_PATTERN],
    exact: true,
    extra: '$zone, $ansi',
    nullable: 'legacy',
    nullTolerant: true,
    valueWithNulls(a) {
      const micros = timestampOf(a, TIMESTAMP);
      return micros === null ? null : floorDiv(asBigInt(micros), MICROS_PER_SECOND);
    },
  });
}

function fromEpoch(unit: bigint): FunctionRow {
  return scalar('integral', TIMESTAMP, {
    exact: true,
    value: (a) => checkedInteger(asInteger(a.value(0)) * unit, TIMESTAMP, 'ansi'),
  });
}

/** Only a floating-point number is rounded or clamped to fit. */
function fromSeconds(a: CallValues): Value {
  const type = a.type(0);
  if (isFloating(type)) return castValue(a.value(0), type, TIMESTAMP, 'legacy', 'UTC');
  const scaled = asInteger(a.value(0)) * MICROS_PER_SECOND;
  const unit = 10n ** BigInt(type.kind === 'decimal' ? type.scale : 0);
  if (scaled % unit === 0n) return checkedInteger(scaled / unit, TIMESTAMP, 'ansi');
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', '`timestamp_seconds` takes at most six digits after the point.');
}

function toEpoch(unit: bigint): FunctionRow {
  return scalar('timestamp', LONG, { exact: true, value: (a) => floorDiv(a.long(0), unit) });
}

const plainTimestamp = (_: Args, scope: RowScope): DataType => defaultTimestampType(scope);

export const conversionsTable = (): FunctionTable => ({
  date_format: scalar('timestamp, string', STRING, {
    extra: '$zone',
    value: (a) => formatByPolicy(a.long(0), a),
  }),
  from_unixtime: scalar('long, string?', STRING, {
    defaults: [DEFAULT_PATTERN],
    extra: '$zone',
    nullable: true,
    value: (a) => formatByPolicy(BigInt.asIntN(64, a.long(0) * MICROS_PER_SECOND), a),
  }),

  to_date: parser('to_date', MOMENT, DATE),
  try_to_date: parser('try_to_date', MOMENT, DATE),
  to_timestamp: parser('to_timestamp', `${MOMENT}|numeric`, plainTimestamp),
  try_to_timestamp: parser('try_to_timestamp', `${MOMENT}|numeric`, plainTimestamp),
  to_timestamp_ltz: parser('to_timestamp_ltz', `${MOMENT}|numeric`, TIMESTAMP),
  to_timestamp_ntz: parser('to_timestamp_ntz', MOMENT, TIMESTAMP_NTZ),
  GetTimestamp: internal(
    scalar(`${MOMENT}, string`, TIMESTAMP, {
      shown: 'gettimestamp',
      exact: true,
      keeps: ['mode', 'zone'],
      plan: (call, printer) =>
        fill(
          `gettimestamp($*, $type, ${printer.spark.has('printsFewerOptions') ? '' : '$lenient, '}$zone, $ansi)`,
          call,
          printer,
        ),
      nullable: 'legacy',
      nullTolerant: true,
      valueWithNulls: (a) => timestampOf(a, a.call.type),
    }),
  ),

  unix_timestamp: dispatch('any?, any?', (args, scope) =>
    scope.call('UnixTimestamp', ...(args.length > 0 ? args : [scope.call('current_timestamp')])),
  ),
  UnixTimestamp: internal(epochSeconds('unix_timestamp')),
  to_unix_timestamp: epochSeconds('to_unix_timestamp'),
  unix_date: scalar('date', INT, { exact: true, value: (a) => a.value(0) }),
  date_from_unix_date: scalar('int', DATE, { value: (a) => a.value(0) }),
  unix_seconds: toEpoch(MICROS_PER_SECOND),
  unix_millis: toEpoch(1000n),
  unix_micros: toEpoch(1n),
  timestamp_seconds: scalar('numeric', TIMESTAMP, {
    exact: true,
    nullable: (call) => call.args.some((arg) => isNullable(arg) || isFloating(typeOf(arg))),
    value: fromSeconds,
  }),
  timestamp_millis: fromEpoch(1000n),
  timestamp_micros: fromEpoch(1n),
});
