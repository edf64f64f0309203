import { SqlError } from '../../support/errors.js';
import type { DataType } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';

export function mismatch(subclass: string, message: string): SqlError {
  return new SqlError(`DATATYPE_MISMATCH.${subclass}`, message);
}

/** `INT and DATE`, without repeats. */
export function typeList(types: readonly DataType[]): string {
  return [...new Set(types.map(typeSql))].join(' and ');
}
