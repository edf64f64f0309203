import { containsType, type DataType } from '../types/data-type.js';

/** Whether two values of the type can be equal and yet differ in their bytes. */
export function isCollated(type: DataType): boolean {
  return containsType(type, (part) => part.kind === 'string' && part.collation !== undefined);
}
