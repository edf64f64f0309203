import { at, compareText, zip } from '../support/collections.js';
import { compareStrings } from './collation.js';
import type { DataType } from './data-type.js';
import { asBytes, asList, asString, type Value, valueKey } from './value.js';

function compareLists(a: readonly Value[], b: readonly Value[], typeAt: (index: number) => DataType): number {
  for (const [index, [x, y]] of zip(a, b).entries()) {
    const order = compareValues(x, y, typeAt(index));
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** Spark's ascending order, as a sign: null is first, NaN is last and equal to itself, and the two zeros are equal. */
export function compareValues(a: Value, b: Value, type: DataType): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? -1 : 1;
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  switch (type.kind) {
    case 'string':
      return compareStrings(asString(a), asString(b), type.collation);
    case 'binary':
      return Buffer.compare(asBytes(a), asBytes(b));
    case 'array':
      return compareLists(asList(a), asList(b), () => type.element);
    case 'struct':
      return compareLists(asList(a), asList(b), (index) => at(type.fields, index).type);
    case 'map':
    case 'calendarInterval':
      return compareText(valueKey(a), valueKey(b));
    default:
      return a < b ? -1 : 1;
  }
}
