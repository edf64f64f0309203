import type { DayTimeField, DayTimeType, YearMonthField, YearMonthType } from './data-type.js';
import type { CalendarIntervalValue } from './value.js';

export type IntervalUnit = YearMonthField | 'week' | DayTimeField | 'millisecond' | 'microsecond';

const SECOND = 1_000_000n;
export const MICROS_PER_DAY = 86_400n * SECOND;

/** What one of each unit adds, and to which part of an interval. */
const UNITS: Readonly<Record<IntervalUnit, readonly [part: keyof CalendarIntervalValue, size: bigint]>> = {
  year: ['months', 12n],
  month: ['months', 1n],
  week: ['days', 7n],
  day: ['days', 1n],
  hour: ['micros', 3600n * SECOND],
  minute: ['micros', 60n * SECOND],
  second: ['micros', SECOND],
  millisecond: ['micros', 1000n],
  microsecond: ['micros', 1n],
};

export const DAY_TIME_FIELDS: readonly DayTimeField[] = ['day', 'hour', 'minute', 'second'];

function isUnit(word: string): word is IntervalUnit {
  return Object.hasOwn(UNITS, word);
}

/** Reads `DAY`, `days` and the like. */
export function intervalUnit(word: string): IntervalUnit | undefined {
  const singular = word.toLowerCase().replace(/s$/, '');
  return isUnit(singular) ? singular : undefined;
}

function fits(value: bigint, bits: number): boolean {
  return BigInt.asIntN(bits, value) === value;
}

function fractionMicros(digits = ''): bigint {
  return BigInt(digits.slice(0, 6).padEnd(6, '0'));
}

/** Reads `1 day 2.5 seconds`, with or without a leading INTERVAL. Gives undefined when malformed or too large. */
export function parseCalendarInterval(text: string): CalendarIntervalValue | undefined {
  const body = text.trim().replace(/^interval\s+/i, '');
  const term = /([+-]?)\s*(?=\.?\d)(\d*)(?:\.(\d{0,9}))?\s+([a-z]+)(?:\s+|$)/iy;
  const total = { months: 0n, days: 0n, micros: 0n };
  do {
    const [, sign, whole = '', fraction, word = ''] = term.exec(body) ?? [];
    const unit = intervalUnit(word);
    if (!unit || (fraction && unit !== 'second')) return undefined;
    const [part, size] = UNITS[unit];
    const amount = BigInt(whole) * size + fractionMicros(fraction);
    total[part] += sign === '-' ? -amount : amount;
  } while (term.lastIndex < body.length);
  if (!fits(total.months, 32) || !fits(total.days, 32) || !fits(total.micros, 64)) return undefined;
  return { months: Number(total.months), days: Number(total.days), micros: total.micros };
}

/** How each field is set off from the one before, and its bound there. */
const LATER_FIELDS: Readonly<Record<YearMonthField | DayTimeField, readonly [pattern: string, bound: bigint]>> = {
  year: ['', 0n],
  month: ['-(\\d+)', 12n],
  day: ['', 0n],
  hour: [' (\\d{1,2})', 24n],
  minute: [':(\\d{1,2})', 60n],
  second: [':(\\d{1,2})', 60n],
};

function fieldsOf(type: YearMonthType | DayTimeType): readonly (YearMonthField | DayTimeField)[] {
  if (type.kind === 'yearMonth') return type.start === type.end ? [type.start] : [type.start, type.end];
  return DAY_TIME_FIELDS.slice(DAY_TIME_FIELDS.indexOf(type.start), DAY_TIME_FIELDS.indexOf(type.end) + 1);
}

/** The signed months or microseconds of `1-2` or `1 02:03:04.5`. */
function readFields(text: string, type: YearMonthType | DayTimeType): bigint | undefined {
  const fields = fieldsOf(type);
  const later = fields.slice(1).map((field) => LATER_FIELDS[field][0]);
  const fraction = type.end === 'second' ? '(?:\\.(\\d{1,9}))?' : '';
  const match = new RegExp(`^([+-]?)(\\d+)${later.join('')}${fraction}$`).exec(text);
  if (!match) return undefined;
  let total = fractionMicros(match[fields.length + 2]);
  for (const [index, field] of fields.entries()) {
    const amount = BigInt(match[index + 2] ?? 0);
    if (index > 0 && amount >= LATER_FIELDS[field][1]) return undefined;
    total += amount * (field === 'day' ? MICROS_PER_DAY : UNITS[field][1]);
  }
  return match[1] === '-' ? -total : total;
}

/**
 * Reads the fields of `type`, bare (`1-2`) or as a whole literal (`INTERVAL -'1-2' YEAR TO MONTH`), as months or
 * microseconds. Gives undefined when malformed or too large.
 */
export function parseAnsiInterval(text: string, type: YearMonthType | DayTimeType): number | bigint | undefined {
  const units = type.start === type.end ? type.start : `${type.start}\\s+to\\s+${type.end}`;
  const literal = new RegExp(`^interval\\s+([+-]?)'(.*)'\\s+${units}$`, 'i').exec(text.trim());
  const amount = readFields(literal?.[2] ?? text.trim(), type);
  if (amount === undefined) return undefined;
  const total = literal?.[1] === '-' ? -amount : amount;
  if (type.kind === 'yearMonth') return fits(total, 32) ? Number(total) : undefined;
  return fits(total, 64) ? total : undefined;
}
