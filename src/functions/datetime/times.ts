// Functions of the TIME type, which Spark keeps behind a setting.

import type { Expression } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { type DataType, LONG } from '../../types/data-type.js';
import { MICROS_PER_DAY, MICROS_PER_MINUTE } from '../../types/datetime.js';
import { parseTime } from '../../types/datetime-parse.js';
import { floorMod } from '../../types/integers.js';
import { checkTimeEnabled, explicitCast } from '../core/cast.js';
import { nullOnError } from '../core/cast-value.js';
import type { CallValues } from '../table/call-values.js';
import { constantAt } from '../table/checks.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type Args,
  argumentType,
  type CallScope,
  dispatch,
  type FunctionTable,
  internal,
  type RowScope,
  replaced,
  scalar,
} from '../table/row.js';
import { varied } from '../table/varied.js';
import { CLOCK_UNITS } from './calendar.js';
import { integersThenSeconds, timeOfDay } from './constructors.js';
import { optionText } from './conversions.js';
import { parseWithPattern } from './parse.js';

const TIME: DataType = { kind: 'time', precision: 6 };

function enabled(args: Args, scope: CallScope): Args {
  checkTimeEnabled(scope);
  return args;
}

function unitNanos(a: CallValues): bigint {
  const micros = CLOCK_UNITS.get(a.text(0).toUpperCase());
  if (!micros)
    throw new SqlError('INVALID_PARAMETER_VALUE.TIME_UNIT', `'${a.text(0)}' is not a unit from HOUR to MICROSECOND.`);
  return micros * 1000n;
}

function readTime(a: CallValues): bigint {
  const pattern = a.count > 1 ? a.text(1) : a.call.options?.pattern;
  const local = pattern === undefined ? undefined : parseWithPattern(a.text(0), `${pattern}`);
  const nanos = pattern === undefined ? parseTime(a.text(0)) : local && floorMod(local, MICROS_PER_DAY) * 1000n;
  if (nanos === undefined) throw new SqlError('CANNOT_PARSE_TIME', `'${a.text(0)}' is not a valid time.`);
  return nanos;
}

/** A constant pattern moves from the arguments into the parser. */
function timeParser(args: Args, scope: RowScope): Expression {
  const pattern = constantAt(args, 1, scope);
  const call = scope.call('ParseTime', ...(typeof pattern === 'string' ? args.slice(0, 1) : args));
  return typeof pattern === 'string' ? varied(call, { options: { pattern } }) : call;
}

export const timesTable = (): FunctionTable => ({
  time: dispatch('any', (args, scope) => ({ ...explicitCast(at(args, 0), TIME, false, scope), explicit: undefined })),
  make_time: staticInvoke('any, any, any', TIME, 'DateTimeUtils.makeTime', {
    prepare: (args, scope) => integersThenSeconds(2, 16)(enabled(args, scope), scope),
    value(a) {
      // A timestamp takes second 60 for the next minute, but a time does not.
      if (a.long(2) < MICROS_PER_MINUTE) return timeOfDay(a, 0) * 1000n;
      throw new SqlError('DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION', 'The seconds of a time must be below 60.');
    },
  }),
  time_diff: staticInvoke('string, time, time', LONG, 'DateTimeUtils.timeDiff', {
    prepare: enabled,
    value: (a) => (a.long(2) - a.long(1)) / unitNanos(a),
  }),
  time_trunc: staticInvoke('string, time', (args) => argumentType(args, 1), 'DateTimeUtils.timeTrunc', {
    prepare: enabled,
    value: (a) => a.long(1) - (a.long(1) % unitNanos(a)),
  }),
  to_time: replaced('string, string?', timeParser, {
    prepare: enabled,
    exact: true,
    plan: ({ args }, printer) => `to_time(${printer.print(at(args, 0))}, ${optionText(args[1], printer)})`,
  }),
  ParseTime: internal(
    scalar('string, string?', TIME, {
      nullable: true,
      plan({ args, options }, printer) {
        const pattern = options?.pattern === undefined ? 'None' : `Some(${options.pattern})`;
        return `invoke(ToTimeParser(${pattern}).parse(${args.map((arg) => printer.print(arg)).join(', ')}))`;
      },
      value: readTime,
    }),
  ),
  try_to_time: dispatch('any, any?', (args, scope) => scope.call('TryToTime', scope.call('to_time', ...args))),
  TryToTime: internal(
    scalar('time', TIME, {
      shown: 'try_to_time',
      nullable: true,
      valueWithNulls: (a) => nullOnError(() => a.value(0)),
    }),
  ),
});
