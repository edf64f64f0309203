import { typeOf } from '../../ir/schema.js';
import { SqlError } from '../../support/errors.js';
import { arrayType, type DataType, isAnsiInterval, isIntegral, isTimestamp } from '../../types/data-type.js';
import { addToTimestamp, dayOf, MICROS_PER_DAY, midnightOf, zoneFor } from '../../types/datetime.js';
import { wrapInteger } from '../../types/integers.js';
import { asInteger, type CalendarIntervalValue, isCalendarInterval, type Value } from '../../types/value.js';
import { guardSize } from '../core/budget.js';
import { castIfDifferent, widerType } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import { mismatch } from '../table/errors.js';
import { type Args, type CallScope, FIRST, scalar, type Table } from '../table/row.js';
import { optionalLast } from '../table/template.js';

const isInterval = (type: DataType): boolean => isAnsiInterval(type) || type.kind === 'calendarInterval';

function sequenceArguments(args: Args, scope: CallScope): Args {
  const step = args[2];
  const byInterval = step !== undefined && isInterval(typeOf(step));
  const members = byInterval ? args.slice(0, 2) : args;
  const type = widerType(members.map(typeOf), scope, false);
  const temporal = type && (type.kind === 'date' || isTimestamp(type));
  if (!type || !(temporal ? byInterval || !step : isIntegral(type) && !byInterval)) {
    throw mismatch(
      'SEQUENCE_WRONG_INPUT_TYPES',
      'sequence',
      'counts whole numbers, or steps through time by an interval',
    );
  }
  return [...members.map((member) => castIfDifferent(member, type, scope)), ...args.slice(members.length)];
}

/** The points from `start` to `stop`, where `nth` gives the point after a number of steps. */
function walk(start: bigint, stop: bigint, nth: (steps: number) => bigint): bigint[] {
  const stride = nth(1) - start;
  if (start === stop) return [start];
  if (stride === 0n || stride > 0n !== stop > start) {
    throw new SqlError('_LEGACY_ERROR_TEMP_3243', 'The step of `sequence` never reaches its end.');
  }
  guardSize(Number((stop - start) / stride));
  const points: bigint[] = [];
  for (let point = start; stride > 0n ? point <= stop : point >= stop; point = nth(points.length)) points.push(point);
  return points;
}

function timeStep(a: CallValues, ascending: boolean): CalendarIntervalValue {
  if (a.count < 3) return { months: 0, days: ascending ? 1 : -1, micros: 0n };
  const step = a.value(2);
  if (isCalendarInterval(step)) return step;
  if (a.type(2).kind === 'yearMonth') return { months: a.number(2), days: 0, micros: 0n };
  return { months: 0, days: Number(a.long(2) / MICROS_PER_DAY), micros: a.long(2) % MICROS_PER_DAY };
}

function sequence(a: CallValues): Value {
  const type = a.type(0);
  const point = (index: number): bigint =>
    type.kind === 'date' ? midnightOf(a.number(index)) : asInteger(a.value(index));
  const [start, stop] = [point(0), point(1)];
  if (isIntegral(type)) {
    const step = a.count > 2 ? point(2) : start <= stop ? 1n : -1n;
    return walk(start, stop, (n) => start + BigInt(n) * step).map((member) => wrapInteger(member, type));
  }
  const { months, days, micros } = timeStep(a, start <= stop);
  const zone = type.kind === 'date' ? 'UTC' : zoneFor(type, a.timeZone);
  const points = walk(start, stop, (n) => addToTimestamp(start, n * months, n * days, BigInt(n) * micros, zone));
  return type.kind === 'date' ? points.map(dayOf) : points;
}

export const SEQUENCE: Table = {
  sequence: scalar('any, any, any?', (args) => arrayType(FIRST(args), false), {
    prepare: sequenceArguments,
    plan: optionalLast(2, '$zone'),
    nullTolerant: true,
    throwable: true,
    value: sequence,
  }),
};
