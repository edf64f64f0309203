// Moving, truncating and measuring between dates and timestamps.

import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { DATE, DOUBLE, INT, LONG, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/data-type.js';
import {
  addMonths,
  addToTimestamp,
  civilOf,
  dayOf,
  daysInMonth,
  daysOf,
  MICROS_PER_DAY,
  MICROS_PER_SECOND,
  midnightOf,
  zoneFor,
} from '../../types/datetime.js';
import { fitsInteger, floorMod } from '../../types/integers.js';
import { fromLocal, toLocal } from '../../types/time-zone.js';
import type { Value } from '../../types/value.js';
import { checkedInteger, overflow } from '../core/arithmetic-value.js';
import { addDays, DATE_ADD, DATE_SUB } from '../core/datetime-arithmetic.js';
import type { CallValues } from '../table/call-values.js';
import { type Args, argumentType, dispatch, type FunctionTable, internal, scalar } from '../table/row.js';
import { varied } from '../table/varied.js';
import { CLOCK_UNITS, DAY_NAMES, truncateDate, weekdayOf } from './calendar.js';

const MONTHS_IN = new Map([
  ['MONTH', 1],
  ['QUARTER', 3],
  ['YEAR', 12],
]);
const DAYS_IN = new Map([
  ['DAY', 1],
  ['DAYOFYEAR', 1],
  ['WEEK', 7],
]);

function lastDay(days: number): number {
  const { year, month } = civilOf(days);
  return daysOf(year, month, daysInMonth(year, month));
}

function nextDay(a: CallValues): Value {
  const word = a.text(1).toLowerCase();
  const wanted = DAY_NAMES.findIndex(
    (name) => [2, 3, name.length].includes(word.length) && name.toLowerCase().startsWith(word),
  );
  if (wanted >= 0) return a.number(0) + 1 + ((wanted - weekdayOf(a.number(0) + 1) + 7) % 7);
  if (a.ansi) throw new SqlError('ILLEGAL_DAY_OF_WEEK', `'${a.text(1)}' is not a day of the week.`);
  return null;
}

const monthIndex = (local: bigint): number => civilOf(dayOf(local)).year * 12 + civilOf(dayOf(local)).month;

/** Microseconds since the month began, plus a day. */
const intoMonth = (local: bigint): bigint => midnightOf(civilOf(dayOf(local)).day) + floorMod(local, MICROS_PER_DAY);

/** The part of a month counts in days of a 31-day month, unless both dates have one day number or end their months. */
function monthsBetween(a: CallValues): number {
  const [end, start] = [toLocal(a.long(0), a.timeZone), toLocal(a.long(1), a.timeZone)];
  const months = monthIndex(end) - monthIndex(start);
  const bothLast = [end, start].every((local) => lastDay(dayOf(local)) === dayOf(local));
  if (bothLast || civilOf(dayOf(end)).day === civilOf(dayOf(start)).day) return months;
  const seconds = intoMonth(end) / MICROS_PER_SECOND - intoMonth(start) / MICROS_PER_SECOND;
  const exact = months + Number(seconds) / (31 * 86_400);
  return a.value(2) ? Math.round(exact * 1e8) / 1e8 : exact;
}

function truncateTimestamp(a: CallValues): Value {
  const unit = a.text(0).toUpperCase();
  const local = toLocal(a.long(1), a.timeZone);
  const size = CLOCK_UNITS.get(unit);
  if (size) return a.long(1) - floorMod(local, size);
  const days = unit === 'DAY' || unit === 'DD' ? dayOf(local) : truncateDate(dayOf(local), unit);
  return days === undefined ? null : fromLocal(midnightOf(days), a.timeZone);
}

function timestampAdd(a: CallValues): Value {
  const [unit, count] = [`${a.call.options?.unit}`.toUpperCase(), a.long(0)];
  const [months, days] = [Number(count) * (MONTHS_IN.get(unit) ?? 0), Number(count) * (DAYS_IN.get(unit) ?? 0)];
  const micros = count * (CLOCK_UNITS.get(unit) ?? 0n);
  const inRange = fitsInteger(BigInt(months + days), INT);
  const sum = inRange ? addToTimestamp(a.long(1), months, days, micros, zoneFor(a.type(1), a.timeZone)) : undefined;
  if (sum === undefined || !fitsInteger(sum, TIMESTAMP)) throw overflow(TIMESTAMP, 'DATETIME_OVERFLOW');
  return sum;
}

function timestampDiff(a: CallValues): bigint {
  const unit = `${a.call.options?.unit}`.toUpperCase();
  const [start, end] = [toLocal(a.long(0), a.timeZone), toLocal(a.long(1), a.timeZone)];
  if (unit === 'DAYOFYEAR')
    throw new SqlError('INVALID_PARAMETER_VALUE.DATETIME_UNIT', 'A difference cannot be counted in DAYOFYEAR.');
  const days = DAYS_IN.get(unit);
  if (days) return (end - start) / midnightOf(days);
  const size = CLOCK_UNITS.get(unit);
  if (size) return (end - start) / size;
  const months = monthIndex(end) - monthIndex(start);
  const rest = intoMonth(end) - intoMonth(start);
  const whole = months > 0 && rest < 0n ? months - 1 : months < 0 && rest > 0n ? months + 1 : months;
  return BigInt(whole) / BigInt(MONTHS_IN.get(unit) ?? 1);
}

/** The parser passes the unit, which is a keyword in the SQL, as a string. */
function withUnit(target: string): FunctionTable[string] {
  return dispatch('any, any, any', (args, scope) => {
    const unit = at(args, 0);
    if (unit.kind !== 'Literal' || typeof unit.value !== 'string') {
      throw new SqlError(
        'UNRESOLVED_ROUTINE',
        `\`${scope.invocation.name}\` takes a unit such as DAY as its first argument.`,
      );
    }
    return varied(scope.call(target, ...args.slice(1)), { options: { unit: unit.value } });
  });
}

const PRINTS_UNIT = { plan: '$name($unit, $*, $zone)', sql: '$name($unit, $*)' };
const NULL_FOR_BAD_UNIT = { nullable: true, nullTolerant: true };

export const shiftsTable = (): FunctionTable => ({
  date_add: dispatch('any, any', (args, scope) => addDays(DATE_ADD, at(args, 0), at(args, 1), scope), {
    aliases: ['dateadd'],
  }),
  date_sub: dispatch('any, any', (args, scope) => addDays(DATE_SUB, at(args, 0), at(args, 1), scope)),
  datediff: scalar('date, date', INT, { aliases: ['date_diff'], value: (a) => (a.number(0) - a.number(1)) | 0 }),
  add_months: scalar('date, int', DATE, {
    value: (a) => checkedInteger(BigInt(addMonths(a.number(0), a.number(1))), DATE, 'ansi'),
  }),
  last_day: scalar('date', DATE, { value: (a) => lastDay(a.number(0)) }),
  next_day: scalar('date, string', DATE, { extra: '$ansi', nullable: true, value: nextDay }),
  months_between: scalar('timestamp, timestamp, boolean?', DOUBLE, {
    defaults: [true],
    extra: '$zone',
    value: monthsBetween,
  }),
  trunc: scalar('date, string', DATE, {
    ...NULL_FOR_BAD_UNIT,
    value: (a) => truncateDate(a.number(0), a.text(1)) ?? null,
  }),
  date_trunc: scalar('string, timestamp', TIMESTAMP, {
    ...NULL_FOR_BAD_UNIT,
    extra: '$zone',
    value: truncateTimestamp,
  }),
  timestampadd: withUnit('TimestampAdd'),
  timestampdiff: withUnit('TimestampDiff'),
  TimestampAdd: internal(
    scalar('long, anyTimestamp', (args: Args) => argumentType(args, 1), {
      shown: 'timestampadd',
      ...PRINTS_UNIT,
      value: timestampAdd,
    }),
  ),
  TimestampDiff: internal(
    scalar('timestamp, timestamp', LONG, { shown: 'timestampdiff', ...PRINTS_UNIT, value: timestampDiff }),
  ),
  from_utc_timestamp: scalar('timestamp, string', TIMESTAMP, { value: (a) => toLocal(a.long(0), a.text(1)) }),
  to_utc_timestamp: scalar('timestamp, string', TIMESTAMP, { value: (a) => fromLocal(a.long(0), a.text(1)) }),
  convert_timezone: dispatch('any, any, any?', (args, scope) =>
    scope.call('ConvertTimezone', ...(args.length === 2 ? [scope.call('current_timezone'), ...args] : args)),
  ),
  ConvertTimezone: internal(
    scalar('string, string, timestampNtz', TIMESTAMP_NTZ, {
      shown: 'convert_timezone',
      value: (a) => toLocal(fromLocal(a.long(2), a.text(0)), a.text(1)),
    }),
  ),
});
