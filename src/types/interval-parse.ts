import { type DayTimeField, INT, LONG, type YearMonthField } from './data-type.js';
import { fitsInteger } from './integers.js';
import { FIELD_UNITS, type IntervalType } from './interval.js';
import type { CalendarIntervalValue } from './value.js';

export type IntervalUnit = YearMonthField | 'week' | DayTimeField | 'millisecond' | 'microsecond';

/** What one of each unit adds, and to which part of an interval. */
const UNITS: Readonly<Record<IntervalUnit, readonly [part: keyof CalendarIntervalValue, size: bigint]>> = {
  year: ['months', 12n],
  month: ['months', 1n],
  week: ['days', 7n],
  day: ['days', 1n],
  hour: ['micros', FIELD_UNITS.hour],
  minute: ['micros', FIELD_UNITS.minute],
  second: ['micros', FIELD_UNITS.second],
  millisecond: ['micros', 1000n],
  microsecond: ['micros', 1n],
};

/** From the largest to the smallest. */
export const INTERVAL_FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;

function isUnit(word: string): word is IntervalUnit {
  return Object.hasOwn(UNITS, word);
}

/** Reads `DAY`, `days` and the like. */
export function intervalUnit(word: string): IntervalUnit | undefined {
  const singular = word.toLowerCase().replace(/s$/, '');
  return isUnit(singular) ? singular : undefined;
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
  if (!fitsInteger(total.months, INT) || !fitsInteger(total.days, INT) || !fitsInteger(total.micros, LONG))
    return undefined;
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

/** The signed months or microseconds of `1-2` or `1 02:03:04.5`. */
function readFields(text: string, type: IntervalType): bigint | undefined {
  const fields = INTERVAL_FIELDS.slice(INTERVAL_FIELDS.indexOf(type.start), INTERVAL_FIELDS.indexOf(type.end) + 1);
  const later = fields.slice(1).map((field) => LATER_FIELDS[field][0]);
  const fraction = type.end === 'second' ? '(?:\\.(\\d{1,9}))?' : '';
  const match = new RegExp(`^([+-]?)(\\d+)${later.join('')}${fraction}$`).exec(text);
  if (!match) return undefined;
  let total = fractionMicros(match[fields.length + 2]);
  for (const [index, field] of fields.entries()) {
    const amount = BigInt(match[index + 2] ?? 0);
    if (index > 0 && amount >= LATER_FIELDS[field][1]) return undefined;
    total += amount * FIELD_UNITS[field];
  }
  return match[1] === '-' ? -total : total;
}

/**
 * Reads the fields of `type`, bare (`1-2`) or as a whole literal (`INTERVAL -'1-2' YEAR TO MONTH`), as months or
 * microseconds. Gives undefined when malformed or too large.
 */
export function parseAnsiInterval(text: string, type: IntervalType): number | bigint | undefined {
  const units = type.start === type.end ? type.start : `${type.start}\\s+to\\s+${type.end}`;
  const literal = new RegExp(`^interval\\s+([+-]?)'(.*)'\\s+${units}$`, 'i').exec(text.trim());
  const amount = readFields(literal?.[2] ?? text.trim(), type);
  if (amount === undefined) return undefined;
  const total = literal?.[1] === '-' ? -amount : amount;
  if (type.kind === 'yearMonth') return fitsInteger(total, INT) ? Number(total) : undefined;
  return fitsInteger(total, LONG) ? total : undefined;
}
