import { at, zip } from '../support/collections.js';
import type { DataType } from '../types/data-type.js';
import { fractionText, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from '../types/datetime.js';
import { isList, isMapValue, type Value } from '../types/value.js';
import { valueText } from '../types/value-text.js';

/** ISO 8601 as `java.time` writes it: zero seconds are left out, and fractions have three or six digits. */
function isoClock(text: string): string {
  const [whole = text, fraction] = text.replace(' ', 'T').split('.');
  return fraction ? `${whole}.${fraction.padEnd(fraction.length > 3 ? 6 : 3, '0')}` : whole.replace(/:00$/, '');
}

const part = (amount: number | bigint, unit: string): string => (Number(amount) === 0 ? '' : `${amount}${unit}`);

function periodText(months: number): string {
  return months === 0 ? 'P0D' : `P${part(Math.trunc(months / 12), 'Y')}${part(months % 12, 'M')}`;
}

function durationText(micros: bigint): string {
  const [sign, size] = micros < 0n ? ['-', -micros] : ['', micros];
  const signed = (text: string): string => text && sign + text;
  const rest = size % MICROS_PER_MINUTE;
  const seconds = `${rest / MICROS_PER_SECOND}${fractionText(rest % MICROS_PER_SECOND)}S`;
  const parts = [part(size / MICROS_PER_HOUR, 'H'), part((size % MICROS_PER_HOUR) / MICROS_PER_MINUTE, 'M')];
  return `PT${[...parts, rest > 0n || size === 0n ? seconds : ''].map(signed).join('')}`;
}

/** A constant as the JVM prints the object that a file reader gets for it. */
export function javaValueText(value: Value, type: DataType): string {
  if (value === null) return 'null';
  if (type.kind === 'array' && isList(value))
    return `ArraySeq(${value.map((item) => javaValueText(item, type.element)).join(', ')})`;
  if (type.kind === 'struct' && isList(value))
    return `[${value.map((item, index) => javaValueText(item, at(type.fields, index).type))}]`;
  if (type.kind === 'map' && isMapValue(value)) {
    const entries = zip(value.keys, value.values).map(
      ([key, item]) => `${javaValueText(key, type.key)} -> ${javaValueText(item, type.value)}`,
    );
    return `Map(${entries.join(', ')})`;
  }
  // The JVM prints a timestamp in its own zone, whatever the session's is.
  const text = valueText(value, type, 'UTC');
  switch (type.kind) {
    case 'timestamp':
      return text.includes('.') ? text : `${text}.0`;
    case 'timestampNtz':
    case 'time':
      return isoClock(text);
    case 'yearMonth':
      return periodText(Number(value));
    case 'dayTime':
      return typeof value === 'bigint' ? durationText(value) : text;
    case 'binary':
      // Spark prints the address of the bytes, which differs on each run. Their first digits take its place.
      return `[B@${text.slice(2, 10).toLowerCase().padStart(8, '0')}`;
    default:
      return text;
  }
}
