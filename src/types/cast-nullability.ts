import { type DataType, type DecimalType, isFloating, isIntegral, typeEquals } from './data-type.js';
import { decimalFor, holdsDecimal, integerDigits } from './decimal.js';
import { canUpCast } from './up-cast.js';

function fitsDecimal(from: DataType, to: DecimalType): boolean {
  if (from.kind !== 'decimal' && from.kind !== 'boolean' && !isIntegral(from)) return false;
  // Dropping fraction digits may round up into one more integer digit.
  return holdsDecimal(to, decimalFor(from)) || integerDigits(to) > integerDigits(decimalFor(from));
}

function tryMayGiveNull(from: DataType, to: DataType): boolean {
  if (from.kind === 'string' && to.kind === 'binary') return false;
  return (from.kind === 'decimal' && isIntegral(to)) || !canUpCast(from, to);
}

/** Whether Spark marks the cast of a value that is not null as nullable. */
export function castMayGiveNull(from: DataType, to: DataType, mode: 'ansi' | 'legacy' | 'try'): boolean {
  if (from.kind === 'null' || typeEquals(from, to)) return false;
  if (mode === 'try') return tryMayGiveNull(from, to);
  if (from.kind === 'variant') return true;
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
