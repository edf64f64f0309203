import {
  type DataType,
  isAnsiInterval,
  isAtomic,
  isDatetime,
  isExactNumeric,
  isNested,
  isTimestamp,
  partsMatch,
  typeEquals,
} from './data-type.js';
import { decimalFor, holdsDecimal } from './decimal.js';

const NUMERIC_ORDER: readonly DataType['kind'][] = ['byte', 'short', 'int', 'long', 'float', 'double'];

/** A type's place in the order of numeric widening; -1 for decimals and for what is not a number. */
export function numericRank(type: DataType): number {
  return NUMERIC_ORDER.indexOf(type.kind);
}

/** Whether Spark holds that the cast loses nothing. */
export function canUpCast(from: DataType, to: DataType): boolean {
  if (from.kind === 'null' || typeEquals(from, to)) return true;
  if (isExactNumeric(from) && isExactNumeric(to)) return holdsDecimal(decimalFor(to), decimalFor(from));
  if (numericRank(from) >= 0 && numericRank(from) < numericRank(to)) return true;
  if (to.kind === 'string') return isAtomic(from) || from.kind === 'calendarInterval';
  if (isTimestamp(to) && isDatetime(from)) return true;
  if (from.kind === 'timestamp') return to.kind === 'long';
  if (from.kind === 'long') return to.kind === 'timestamp';
  if (isAnsiInterval(from)) return from.kind === to.kind;
  return isNested(from) && partsMatch(from, to, (a, b) => (b.nullable || !a.nullable) && canUpCast(a.type, b.type));
}
