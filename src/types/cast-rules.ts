// Which casts Spark allows.
import { castMayGiveNull } from './cast-nullability.js';
import {
  containsType,
  type DataType,
  isAnsiInterval,
  isAtomic,
  isDatetime,
  isExactNumeric,
  isIntegral,
  isNested,
  isNumeric,
  partsMatch,
  typeEquals,
} from './data-type.js';

/** Whether a variant can hold, or be read as, this type. Structs and maps can only be read. */
function suitsVariant(type: DataType, reading: boolean): boolean {
  return !containsType(type, (part) => {
    if (part.kind === 'map') return !reading || part.key.kind !== 'string';
    if (part.kind === 'struct') return !reading;
    return part.kind !== 'array' && (!isAtomic(part) || isAnsiInterval(part) || part.kind === 'time');
  });
}

const isNumberLike = (type: DataType): boolean => isNumeric(type) || type.kind === 'boolean';

function canCastAtomic(from: DataType, to: DataType): boolean {
  if (from.kind === 'string') return !isNested(to) && to.kind !== 'null';
  if (isAnsiInterval(from) || from.kind === 'time') return from.kind === to.kind || isExactNumeric(to);
  if (isAnsiInterval(to)) return isExactNumeric(from);
  if (isDatetime(from) && isDatetime(to)) return true;
  if (from.kind === 'timestamp') return isNumeric(to);
  return to.kind === 'timestamp' ? isNumeric(from) : isNumberLike(from) && isNumberLike(to);
}

function onlyLegacyCasts(from: DataType, to: DataType): boolean {
  if (from.kind === 'date' || from.kind === 'timestamp') return isNumberLike(to);
  return from.kind === 'boolean' ? to.kind === 'timestamp' : isIntegral(from) && to.kind === 'binary';
}

export function canCast(from: DataType, to: DataType, mode: 'ansi' | 'legacy' | 'try'): boolean {
  if (from.kind === 'null' || to.kind === 'string' || typeEquals(from, to)) return true;
  if (from.kind === 'variant') return suitsVariant(to, true);
  if (to.kind === 'variant') return suitsVariant(from, false);
  if (!isNested(from)) return canCastAtomic(from, to) || (mode === 'legacy' && onlyLegacyCasts(from, to));
  return partsMatch(from, to, (a, b) => {
    const givesNull = a.nullable || (mode !== 'ansi' && castMayGiveNull(a.type, b.type, 'legacy'));
    return (b.nullable || !givesNull) && canCast(a.type, b.type, mode);
  });
}

/** The casts that the SQL standard allows when a value is stored in a column. */
export function canStoreAssign(from: DataType, to: DataType): boolean {
  if (from.kind === 'null' || typeEquals(from, to)) return true;
  if (to.kind === 'string') return isAtomic(from) || from.kind === 'calendarInterval';
  if (isNested(from))
    return partsMatch(from, to, (a, b) => (b.nullable || !a.nullable) && canStoreAssign(a.type, b.type));
  return (isNumeric(from) && isNumeric(to)) || (isDatetime(from) && isDatetime(to));
}
