import { internalError } from '../support/errors.js';

/**
 * A constant. Its data type says how to read it:
 *
 * - `number`: byte, short, int, float, double; date in days; year-month interval in months
 * - `bigint`: long; decimal, unscaled at its type's scale; timestamps and day-time interval in microseconds; time in
 *   nanoseconds
 * - `string`: string; variant, as JSON text
 * - a list: array elements, or struct fields in order. An array that Spark holds packed, and so prints as a hash
 *   code, carries that code as the property `digest`
 */
export type Value =
  null | boolean | number | bigint | string | Uint8Array | readonly Value[] | MapValue | CalendarIntervalValue;

export interface MapValue {
  readonly keys: readonly Value[];
  readonly values: readonly Value[];
}

export interface CalendarIntervalValue {
  readonly months: number;
  readonly days: number;
  readonly micros: bigint;
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isMapValue(value: Value): value is MapValue {
  return (
    typeof value === 'object' && value !== null && !isList(value) && !(value instanceof Uint8Array) && 'keys' in value
  );
}

export function isCalendarInterval(value: Value): value is CalendarIntervalValue {
  return typeof value === 'object' && value !== null && 'months' in value;
}

/** Text that is equal exactly when two values of one type are, for use as a map key. */
export function valueKey(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Uint8Array) return `<${value.join()}>`;
  if (isList(value)) return `[${value.map(valueKey).join()}]`;
  if (isMapValue(value)) return `{${valueKey(value.keys)}${valueKey(value.values)}}`;
  return `${value.months}/${value.days}/${value.micros}`;
}

function narrowing<T extends Value>(expected: string, test: (value: Value) => value is T): (value: Value) => T {
  return (value) => {
    if (!test(value)) throw internalError(`The constant ${valueKey(value)} is not ${expected}.`);
    return value;
  };
}

export const asNumber = narrowing('a number', (value) => typeof value === 'number');
export const asBigInt = narrowing('a wide integer', (value) => typeof value === 'bigint');
export const asString = narrowing('a string', (value) => typeof value === 'string');
export const asBytes = narrowing('binary', (value) => value instanceof Uint8Array);
export const asList = narrowing('a list', isList);
export const asMap = narrowing('a map', isMapValue);
export const asCalendarInterval = narrowing('a calendar interval', isCalendarInterval);

/** A whole number of any width. */
export function asInteger(value: Value): bigint {
  return typeof value === 'number' ? BigInt(value) : asBigInt(value);
}
