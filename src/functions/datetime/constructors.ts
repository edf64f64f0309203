// Dates, timestamps and intervals from their parts.

import { literal, stringLiteral } from '../../ir/build.js';
import type { Call } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { SqlError } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { TIME_ZONE } from '../../support/settings/general.js';
import {
  CALENDAR_INTERVAL,
  DATE,
  DAY_TIME,
  type DataType,
  decimalType,
  INT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_MONTH,
} from '../../types/data-type.js';
import {
  daysOf,
  isValidDate,
  MICROS_PER_DAY,
  MICROS_PER_HOUR,
  MICROS_PER_MINUTE,
  midnightOf,
} from '../../types/datetime.js';
import { fromLocal } from '../../types/time-zone.js';
import { typeObjectText } from '../../types/type-text.js';
import { asInteger, type Value } from '../../types/value.js';
import { calendarInterval, checkedInteger } from '../core/arithmetic-value.js';
import { nullOnError } from '../core/cast-value.js';
import { defaultTimestampType, type Expected } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import { coerce } from '../table/checks.js';
import { wrongCount } from '../table/errors.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type Args,
  type CallScope,
  dispatch,
  type FunctionRow,
  type FunctionTable,
  internal,
  replaced,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';
import { varied } from '../table/varied.js';
import { optionText } from './conversions.js';

const INTERVAL_OVERFLOW = 'INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION';
const NO_SECONDS = literal(0n, decimalType(18, 6));
const MIDNIGHT = literal(0n, { kind: 'time', precision: 6 });

/** A `prepare` step for `count` integers, then seconds as a decimal with `digits` digits, then perhaps a zone. */
export function integersThenSeconds(count: number, digits: number): (args: Args, scope: CallScope) => Args {
  const expected: Expected[] = [...Array.from({ length: count }, () => INT), decimalType(digits, 6), STRING];
  return (args, scope) => coerce(args, expected, scope);
}

const unlessLegacy =
  (compute: (a: CallValues) => Value) =>
  (a: CallValues): Value =>
    a.ansi ? compute(a) : nullOnError(() => compute(a));

const whole = (a: CallValues, index: number): bigint => asInteger(a.value(index));

/** Hours, minutes and seconds, from the argument at `first` on. */
const elapsed = (a: CallValues, first: number): bigint =>
  whole(a, first) * MICROS_PER_HOUR + whole(a, first + 1) * MICROS_PER_MINUTE + whole(a, first + 2);

function outOfBounds(what: string, parts: readonly Value[]): SqlError {
  return new SqlError(
    'DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION',
    `${parts.join(', ')} do not make a valid ${what}.`,
  );
}

function makeDate(a: CallValues): number {
  const parts = [a.number(0), a.number(1), a.number(2)] as const;
  if (!isValidDate(...parts)) throw outOfBounds('date', parts);
  return Number(checkedInteger(BigInt(daysOf(...parts)), DATE, 'ansi'));
}

/** A leap second, 60.0, rolls over into the next minute. */
export function timeOfDay(a: CallValues, first: number): bigint {
  const [hour, minute, micros] = [a.number(first), a.number(first + 1), a.long(first + 2)];
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0n || micros >= 61_000_000n) {
    throw outOfBounds('time', [hour, minute, Number(micros) / 1e6]);
  }
  if (micros > MICROS_PER_MINUTE) throw new SqlError('INVALID_FRACTION_OF_SECOND', 'Second 60 can have no fraction.');
  return elapsed(a, first);
}

function makeTimestamp(a: CallValues): bigint {
  const local = midnightOf(makeDate(a)) + timeOfDay(a, 3);
  return a.call.type.kind === 'timestampNtz' ? local : fromLocal(local, a.count > 6 ? a.text(6) : a.timeZone);
}

function makeTimestampText(call: Call, printer: Printer): string {
  const { args, spelling, type, options } = call;
  const parts = args.slice(0, 6).map((arg) => printer.print(arg));
  const settings = [optionText(args[6], printer), fill('$zone', call, printer), options?.ansi, typeObjectText(type)];
  return `${spelling ?? 'make_timestamp'}(${[...parts, ...settings].join(', ')})`;
}

/** The `make_timestamp` family takes six or seven fields, or a date with a time. */
function timestampMaker(name: string, fixedType?: DataType): FunctionRow {
  const lenient = name.startsWith('try_');
  return dispatch('any...', (args, scope) => {
    const type = fixedType ?? defaultTimestampType(scope);
    const isNtz = fixedType?.kind === 'timestampNtz';
    if (args.length === 6 || (args.length === 7 && !isNtz)) {
      if (name === 'try_make_timestamp') return scope.call('TryMakeTimestamp', ...args);
      return varied(scope.call('MakeTimestamp', ...args), {
        type,
        spelling: name,
        options: { ansi: scope.ansi && !lenient },
      });
    }
    if (args.length < (fixedType ? 2 : 1) || args.length > (isNtz ? 2 : 3)) {
      throw wrongCount(name, 'six fields, or a date and a time', args.length);
    }
    requireSyntax(scope, 'timestamps made from a date', undefined, 'WRONG_NUM_ARGS.WITHOUT_SUGGESTION');
    return scope.call(
      isNtz ? 'TimestampNtzOfDate' : name === 'try_make_timestamp' ? 'TryTimestampOfDate' : 'TimestampOfDate',
      ...args,
    );
  });
}

const localOfDate = (a: CallValues): bigint => midnightOf(a.number(0)) + a.long(1) / 1000n;

const INTERVAL_FIELDS = 'any?, any?, any?, any?, any?, any?';
const INTERVAL_DEFAULTS = [0, 0, 0, 0, 0, 0, NO_SECONDS];
const TIMESTAMP_FIELDS = 'any, any, any, any, any, any, any?';

export const constructorsTable = (): FunctionTable => ({
  make_date: scalar('int, int, int', DATE, { extra: '$ansi', nullable: 'legacy', value: unlessLegacy(makeDate) }),

  make_timestamp: timestampMaker('make_timestamp'),
  make_timestamp_ltz: timestampMaker('make_timestamp_ltz', TIMESTAMP),
  make_timestamp_ntz: timestampMaker('make_timestamp_ntz', TIMESTAMP_NTZ),
  try_make_timestamp: timestampMaker('try_make_timestamp'),
  try_make_timestamp_ltz: timestampMaker('try_make_timestamp_ltz', TIMESTAMP),
  try_make_timestamp_ntz: timestampMaker('try_make_timestamp_ntz', TIMESTAMP_NTZ),
  MakeTimestamp: internal(
    scalar(TIMESTAMP_FIELDS, TIMESTAMP, {
      shown: 'make_timestamp',
      prepare: integersThenSeconds(5, 16),
      plan: makeTimestampText,
      options: (_, scope) => ({ zone: scope.settings.get(TIME_ZONE) }),
      nullable: 'legacy',
      value: unlessLegacy(makeTimestamp),
    }),
  ),
  TryMakeTimestamp: internal(
    replaced(
      TIMESTAMP_FIELDS,
      (args, scope) =>
        varied(scope.call('MakeTimestamp', ...args), { type: defaultTimestampType(scope), options: { ansi: false } }),
      { plan: 'try_make_timestamp($0, $1, $2, $3, $4, $5)', sql: 'try_make_timestamp($0, $1, $2, $3, $4, $5)' },
    ),
  ),
  TimestampOfDate: internal(
    staticInvoke('date, time?, string?', TIMESTAMP, 'DateTimeUtils.makeTimestamp', {
      shown: 'make_timestamp',
      plan(call, printer) {
        const [, time, zone] = call.args;
        return `make_timestamp(${fill('$0', call, printer)}, ${optionText(time, printer)}, ${optionText(zone, printer)}, ${fill('$zone', call, printer)})`;
      },
      passes: (args, scope) => [
        ...args,
        ...[MIDNIGHT, stringLiteral(scope.settings.get(TIME_ZONE))].slice(args.length - 1),
      ],
      total: true,
      value: (a) => fromLocal(localOfDate(a), a.text(2)),
    }),
  ),
  TryTimestampOfDate: internal(
    replaced('date, time?, string?', (args, scope) => scope.call('TimestampOfDate', ...args), {
      shown: 'try_make_timestamp',
    }),
  ),
  TimestampNtzOfDate: internal(
    staticInvoke('date, time', TIMESTAMP_NTZ, 'DateTimeUtils.makeTimestampNTZ', {
      shown: 'make_timestamp_ntz',
      value: localOfDate,
    }),
  ),

  make_interval: scalar(`any?, ${INTERVAL_FIELDS}`, CALENDAR_INTERVAL, {
    defaults: INTERVAL_DEFAULTS,
    prepare: integersThenSeconds(6, 18),
    extra: '$ansi',
    nullable: 'legacy',
    value: unlessLegacy((a) =>
      calendarInterval(whole(a, 0) * 12n + whole(a, 1), whole(a, 2) * 7n + whole(a, 3), elapsed(a, 4), 'ansi'),
    ),
  }),
  try_make_interval: replaced(
    `any, ${INTERVAL_FIELDS}`,
    (args, scope) => varied(scope.call('make_interval', ...args), { options: { ansi: false } }),
    {
      defaults: INTERVAL_DEFAULTS.slice(1),
    },
  ),
  make_ym_interval: scalar('int?, int?', YEAR_MONTH, {
    defaults: [0, 0],
    value: (a) => checkedInteger(whole(a, 0) * 12n + whole(a, 1), YEAR_MONTH, 'ansi', INTERVAL_OVERFLOW),
  }),
  make_dt_interval: scalar('any?, any?, any?, any?', DAY_TIME, {
    defaults: INTERVAL_DEFAULTS.slice(3),
    prepare: integersThenSeconds(3, 18),
    value: (a) => checkedInteger(whole(a, 0) * MICROS_PER_DAY + elapsed(a, 1), DAY_TIME, 'ansi', INTERVAL_OVERFLOW),
  }),
});
