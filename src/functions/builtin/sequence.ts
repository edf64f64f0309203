import { typeOf } from '../../ir/schema.js';
import { SqlError } from '../../support/errors.js';
import { arrayType, type DataType, isIntegral, isInterval, isTimestamp, sameType } from '../../types/data-type.js';
import { addToTimestamp, dayOf, MICROS_PER_DAY, midnightOf, zoneFor } from '../../types/datetime.js';
import { bitsOf, wrapInteger } from '../../types/integers.js';
import type { Value } from '../../types/value.js';
import { asInteger, type CalendarIntervalValue, isCalendarInterval } from '../../types/value.js';
import { guardSize } from '../core/budget.js';
import { newCast } from '../core/cast.js';
import { widerType } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import { mismatch } from '../table/errors.js';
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
import { fill } from '../table/template.js';
import { murmur3 } from './hash-algorithms.js';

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
  const mixed = members.some((member) => !sameType(typeOf(member), type));
  return [...members.map((member) => (mixed ? newCast(member, type, scope) : member)), ...args.slice(members.length)];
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

/** Spark prints a constant sequence as the hash of its packed form: a count, a null bitmap, then the members. */
function packed(members: readonly bigint[], type: DataType): Value {
  const width = bitsOf(type) / 8;
  const start = 8 + 8 * Math.ceil(members.length / 64);
  const bytes = Buffer.alloc(start + 8 * Math.ceil((members.length * width) / 8));
  bytes.writeInt32LE(members.length);
  for (const [index, member] of members.entries()) {
    if (width === 8) bytes.writeBigInt64LE(member, start + index * width);
    else bytes.writeIntLE(Number(member), start + index * width, width);
  }
  const digest = BigInt.asUintN(32, murmur3(bytes, 42n)).toString(16);
  return Object.assign(
    members.map((member) => wrapInteger(member, type)),
    { digest },
  );
}

function membersOf(a: CallValues): bigint[] {
  const type = a.type(0);
  const point = (index: number): bigint =>
    type.kind === 'date' ? midnightOf(a.number(index)) : asInteger(a.value(index));
  const [start, stop] = [point(0), point(1)];
  if (isIntegral(type)) {
    const step = a.count > 2 ? point(2) : start <= stop ? 1n : -1n;
    return walk(start, stop, (n) => start + BigInt(n) * step);
  }
  const { months, days, micros } = timeStep(a, start <= stop);
  const zone = type.kind === 'date' ? 'UTC' : zoneFor(type, a.timeZone);
  const points = walk(start, stop, (n) => addToTimestamp(start, n * months, n * days, BigInt(n) * micros, zone));
  return type.kind === 'date' ? points.map((local) => BigInt(dayOf(local))) : points;
}

function sequenceRow(takes: string, throwable: boolean): ScalarRow {
  return scalar(takes, (args) => arrayType(FIRST(args), false), {
    shown: 'sequence',
    prepare: sequenceArguments,
    plan: (call, printer) =>
      fill(`sequence($0, $1, ${call.args.length > 2 ? 'Some($2)' : 'None'}, $zone)`, call, printer),
    nullTolerant: true,
    keeps: ['zone'],
    throwable,
    value: (a) => packed(membersOf(a), a.type(0)),
  });
}

export const sequenceTable = (): FunctionTable => ({
  sequence: dispatch('any, any, any?', (args, scope) =>
    scope.call(args.length > 2 && !scope.spark.has('movesFailingFilters') ? 'SteppedSequence' : 'Sequence', ...args),
  ),
  Sequence: internal(sequenceRow('any, any, any?', false)),
  // Only a written step can lead away from the end.
  SteppedSequence: internal(sequenceRow('any, any, any', true)),
});
