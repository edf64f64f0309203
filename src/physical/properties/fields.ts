import type { Attribute } from '../../ir/expression.js';
import { CODEGEN_MAX_FIELDS } from '../../support/settings/physical.js';
import type { Settings } from '../../support/settings/setting.js';
import { memoize } from '../../tree/memo.js';
import type { DataType } from '../../types/data-type.js';

function fieldCount(type: DataType): number {
  if (type.kind === 'array') return fieldCount(type.element);
  if (type.kind === 'map') return fieldCount(type.key) + fieldCount(type.value);
  return type.kind === 'struct' ? totalFields(type.fields) : 1;
}

function totalFields(columns: readonly { readonly type: DataType }[]): number {
  return columns.reduce((sum, column) => sum + fieldCount(column.type), 0);
}

// Many operators pass their input's columns on as the same list.
const rowWidth = memoize(totalFields);

/** Rows this wide, nested fields included, get neither generated code nor batches. */
export function hasTooManyFields(columns: readonly Attribute[], settings: Settings): boolean {
  return rowWidth(columns) > settings.get(CODEGEN_MAX_FIELDS);
}
