// The parts of a date, timestamp or interval, by function and by `extract`.

import { intLiteral, nullLiteral } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import type { DefinedName } from '../../ir/function-names.js';
import { isFoldable } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { BYTE, type DataType, DOUBLE, decimalType, INT, isAnsiInterval, STRING } from '../../types/data-type.js';
import { type ClockTime, civilOf, clockOf, MICROS_PER_MINUTE, zoneFor } from '../../types/datetime.js';
import { floorMod } from '../../types/integers.js';
import { FIELD_UNITS } from '../../types/interval.js';
import { toLocal } from '../../types/time-zone.js';
import { typeSql } from '../../types/type-text.js';
import { asInteger, isCalendarInterval, type Value } from '../../types/value.js';
import { resolveArithmetic } from '../core/arithmetic.js';
import { checkTimeEnabled } from '../core/cast.js';
import { INTERVAL_DAYS } from '../core/datetime-arithmetic.js';
import { onValue } from '../core/operator-function.js';
import { defineFunction, makeCall } from '../define.js';
import type { CallValues } from '../table/call-values.js';
import { constantAt } from '../table/checks.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type Args,
  argumentType,
  dispatch,
  type FunctionRow,
  type FunctionTable,
  internal,
  type RowScope,
  replaced,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { DAY_NAMES, dayOfYear, isoWeekOf, MONTH_NAMES, quarterOf, weekdayOf } from './calendar.js';

const SECONDS = decimalType(8, 6);

function dateField(read: (days: number) => Value, traits?: ScalarTraits, type: DataType = INT): FunctionRow {
  return scalar('date', type, { value: (a) => read(a.number(0)), ...traits });
}

const localTime = (a: CallValues): bigint => toLocal(a.long(0), zoneFor(a.type(0), a.timeZone));

/** `hour`, `minute` or `second`, which Spark implements once for timestamps and once for times. */
function clockField(field: keyof ClockTime, title: string): FunctionTable {
  return {
    [field]: dispatch('any', (args, scope) => {
      if (argumentType(args, 0).kind !== 'time') return scope.call(`${title}OfTimestamp`, ...args);
      checkTimeEnabled(scope);
      return scope.call(`${title}OfTime`, ...args);
    }),
    [`${title}OfTimestamp`]: internal(
      scalar('anyTimestamp', INT, {
        shown: field,
        extra: '$zone',
        value: (a) => clockOf(localTime(a))[field],
      }),
    ),
    [`${title}OfTime`]: internal(
      staticInvoke('time', INT, `DateTimeUtils.get${title}sOfTime`, {
        shown: field,
        value: (a) => clockOf(a.long(0) / 1000n)[field],
      }),
    ),
  };
}

type IntervalField = keyof typeof FIELD_UNITS;

/** Each field of `extract`, by the function that reads it, with its spellings. */
const SPELLINGS = {
  year: 'YEAR Y YEARS YR YRS',
  YearOfWeek: 'YEAROFWEEK',
  quarter: 'QUARTER QTR',
  month: 'MONTH MON MONS MONTHS',
  weekofyear: 'WEEK W WEEKS',
  day: 'DAY D DAYS',
  dayofweek: 'DAYOFWEEK DOW',
  weekday: 'DAYOFWEEK_ISO DOW_ISO',
  dayofyear: 'DOY',
  hour: 'HOUR H HOURS HR HRS',
  minute: 'MINUTE M MIN MINS MINUTES',
  second: 'SECOND S SEC SECONDS SECS',
};

const isIntervalField = (name: string): name is IntervalField => Object.hasOwn(FIELD_UNITS, name);

function intervalPart(field: IntervalField, interval: Value): Value {
  const inMonths = field === 'year' || field === 'month';
  const amount = asInteger(isCalendarInterval(interval) ? interval[inMonths ? 'months' : 'micros'] : interval);
  if (field === 'second') return amount % MICROS_PER_MINUTE;
  const count = Number(amount / FIELD_UNITS[field]);
  if (field === 'day' && isCalendarInterval(interval)) return interval.days + count;
  return (count % { year: Infinity, month: 12, day: Infinity, hour: 24, minute: 60 }[field]) + 0;
}

function extractFromInterval(field: IntervalField, source: Expression): Expression | undefined {
  const type = typeOf(source);
  if (isAnsiInterval(type)) {
    const inFamily = (type.kind === 'yearMonth') === (field === 'year' || field === 'month');
    if (!inFamily || FIELD_UNITS[field] > FIELD_UNITS[type.start] || FIELD_UNITS[field] < FIELD_UNITS[type.end])
      return undefined;
    if (field === 'day') return makeCall(INTERVAL_DAYS, [source], INT);
  }
  const name: DefinedName = `extract${isAnsiInterval(type) ? 'ansi' : ''}interval${field}s`;
  const fn = defineFunction(name, { evaluate: onValue((interval) => intervalPart(field, interval)) });
  return makeCall(fn, [source], field === 'second' ? SECONDS : field === 'year' || field === 'day' ? INT : BYTE);
}

function extractField(field: string, source: Expression, scope: RowScope): Expression | undefined {
  const type = typeOf(source);
  if (isAnsiInterval(type) || type.kind === 'calendarInterval') {
    return isIntervalField(field) ? extractFromInterval(field, source) : undefined;
  }
  if (type.kind === 'time' && field === 'second')
    return scope.call('SecondsOfTimeWithFraction', source, intLiteral(type.precision));
  if (type.kind === 'time' && field !== 'hour' && field !== 'minute') return undefined;
  if (field === 'weekday') return resolveArithmetic('+', scope.call(field, source), intLiteral(1), scope);
  return scope.call(field === 'second' ? 'SecondWithFraction' : field === 'day' ? 'dayofmonth' : field, source);
}

function extract(args: Args, scope: RowScope): Expression {
  const [name, source] = [at(args, 0), at(args, 1)];
  const text = isFoldable(name) ? constantAt(args, 0, scope) : undefined;
  if (text === null) return nullLiteral(DOUBLE);
  if (typeof text !== 'string')
    throw new SqlError('NON_FOLDABLE_ARGUMENT', 'The field to extract must be a constant string.');
  const [field] = Object.entries(SPELLINGS).find(([, words]) => words.split(' ').includes(text.toUpperCase())) ?? [];
  const result = field && extractField(field, source, scope);
  if (!result)
    throw new SqlError('INVALID_EXTRACT_FIELD', `${typeSql(typeOf(source))} has no field '${text}' to extract.`);
  return result;
}

export const fieldsTable = (): FunctionTable => ({
  year: dateField((days) => civilOf(days).year),
  quarter: dateField(quarterOf),
  month: dateField((days) => civilOf(days).month),
  dayofmonth: dateField((days) => civilOf(days).day, { aliases: ['day'] }),
  dayofyear: dateField(dayOfYear),
  weekday: dateField(weekdayOf),
  dayofweek: dateField((days) => weekdayOf(days + 1) + 1),
  weekofyear: dateField((days) => isoWeekOf(days).week),
  YearOfWeek: internal(dateField((days) => isoWeekOf(days).year, { shown: 'yearofweek' })),
  dayname: dateField((days) => at(DAY_NAMES, weekdayOf(days)).slice(0, 3), {}, STRING),
  monthname: dateField((days) => at(MONTH_NAMES, civilOf(days).month - 1).slice(0, 3), {}, STRING),
  ...clockField('hour', 'Hour'),
  ...clockField('minute', 'Minute'),
  ...clockField('second', 'Second'),
  SecondWithFraction: internal(
    scalar('anyTimestamp', SECONDS, {
      shown: 'secondwithfraction',
      extra: '$zone',
      value: (a) => floorMod(localTime(a), MICROS_PER_MINUTE),
    }),
  ),
  SecondsOfTimeWithFraction: internal(
    staticInvoke('time, int', SECONDS, 'DateTimeUtils.getSecondsOfTimeWithFraction', {
      value: (a) => (a.long(0) / 1000n) % MICROS_PER_MINUTE,
    }),
  ),
  extract: replaced('any, any', extract, { aliases: ['datepart'], sql: '$name($0 FROM $1)' }),
  date_part: replaced('any, any', extract),
});
