import { type DataType, type DecimalType, isFloating, isIntegral, typeEquals } from './data-type.js';

const INTEGER_DIGITS: Readonly<Record<string, number>> = { boolean: 1, byte: 3, short: 5, int: 10, long: 20 };

function fitsDecimal(from: DataType, to: DecimalType): boolean {
  const digits = to.precision - to.scale;
  if (from.kind !== 'decimal') return digits >= (INTEGER_DIGITS[from.kind] ?? Number.POSITIVE_INFINITY);
  const needed = from.precision - from.scale;
  // Dropping fraction digits may round up into one more integer digit.
  return to.scale >= from.scale ? digits >= needed : digits > needed;
}

/** Whether Spark marks the cast of a value that is not null as nullable. */
export function castMayGiveNull(from: DataType, to: DataType, mode: 'ansi' | 'legacy' | 'try'): boolean {
  if (from.kind === 'null' || typeEquals(from, to)) return false;
  if (from.kind === 'variant' || mode === 'try') return true;
  if (from.kind === 'string') return to.kind !== 'binary' && to.kind !== 'string';
  if (to.kind === 'string') return false;
  if (from.kind === 'timestamp' && (to.kind === 'byte' || to.kind === 'short' || to.kind === 'int')) return true;
  if (isFloating(from) && to.kind === 'timestamp') return true;
  if (to.kind === 'date') return from.kind !== 'timestamp';
  if (from.kind === 'date') return to.kind !== 'timestamp';
  if (to.kind === 'calendarInterval') return true;
  if (to.kind === 'decimal') return !fitsDecimal(from, to);
  return (isFloating(from) || from.kind === 'decimal') && isIntegral(to);
}
