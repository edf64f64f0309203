import { SqlError } from '../../support/errors.js';
import { memoize } from '../../tree/memo.js';
import { type DataType, isNested, partsOf } from '../../types/data-type.js';

const MAX_PARTS = 100_000;

/** Counts a shared part each time that it occurs, but visits it once. */
const partCount: (type: DataType) => number = memoize((type: DataType): number =>
  partsOf(type).reduce((count, part) => count + partCount(part.type), 1),
);

/** A struct of two copies of a value doubles its type, and everything that compares or prints types walks all of it. */
export function withinTypeLimit(type: DataType): DataType {
  if (!isNested(type) || partCount(type) <= MAX_PARTS) return type;
  throw new SqlError('LIMIT_EXCEEDED.TYPE_SIZE', `The type of this value has over ${MAX_PARTS} nested parts.`);
}
