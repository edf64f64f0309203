import { zip } from '../../support/collections.js';
import type { DataType } from '../../types/data-type.js';
import { plainDecimalText } from '../../types/decimal.js';
import { asBigInt, asBytes, asList, asMap, type Value } from '../../types/value.js';
import { valueText } from '../../types/value-text.js';

/** What `CAST(value AS STRING)` gives. Only with ANSI off can a decimal come out in scientific notation. */
export function castToText(value: Value, type: DataType, ansi: boolean, timeZone: string): string {
  if (value === null) return 'null';
  const text = (part: Value, partType: DataType): string => castToText(part, partType, ansi, timeZone);
  switch (type.kind) {
    case 'binary':
      return Buffer.from(asBytes(value)).toString();
    case 'decimal':
      return ansi ? plainDecimalText(asBigInt(value), type.scale) : valueText(value, type, timeZone);
    case 'array': {
      const elements = asList(value).map((element) => text(element, type.element));
      return `[${elements.join(', ')}]`;
    }
    case 'struct': {
      const fields = zip(asList(value), type.fields).map(([item, field]) => text(item, field.type));
      return `{${fields.join(', ')}}`;
    }
    case 'map': {
      const { keys, values } = asMap(value);
      const entries = zip(keys, values).map(([key, item]) => `${text(key, type.key)} -> ${text(item, type.value)}`);
      return `{${entries.join(', ')}}`;
    }
    default:
      return valueText(value, type, timeZone);
  }
}
