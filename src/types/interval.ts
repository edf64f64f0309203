import type { DayTimeField, DayTimeType, YearMonthType } from './data-type.js';
import { fractionText, MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from './datetime.js';
import { absolute, padded } from './integers.js';
import type { CalendarIntervalValue } from './value.js';

export type IntervalType = YearMonthType | DayTimeType;

export const DAY_TIME_FIELDS: readonly DayTimeField[] = ['day', 'hour', 'minute', 'second'];

/** How many months, or microseconds, one of each field is. */
export const FIELD_UNITS = {
  year: 12n,
  month: 1n,
  day: MICROS_PER_DAY,
  hour: MICROS_PER_HOUR,
  minute: MICROS_PER_MINUTE,
  second: MICROS_PER_SECOND,
} as const;

/** The interval type that spans the fields of both, if they are of one family. */
export function widerInterval<T extends IntervalType>(a: T, b: T): T {
  const start = FIELD_UNITS[a.start] >= FIELD_UNITS[b.start] ? a.start : b.start;
  const end = FIELD_UNITS[a.end] <= FIELD_UNITS[b.end] ? a.end : b.end;
  return { ...a, start, end };
}

/** Drops what is finer than the type's last field. */
export function truncateInterval(amount: bigint, type: IntervalType): bigint {
  return type.end === 'second' ? amount : amount - (amount % FIELD_UNITS[type.end]);
}

function yearMonthDigits(months: bigint, { start, end }: YearMonthType): string {
  return start === end ? `${months / FIELD_UNITS[start]}` : `${months / 12n}-${months % 12n}`;
}

function dayTimeDigits(micros: bigint, { start, end }: DayTimeType): string {
  let [text, rest] = ['', micros];
  for (const field of DAY_TIME_FIELDS.slice(DAY_TIME_FIELDS.indexOf(start), DAY_TIME_FIELDS.indexOf(end) + 1)) {
    const separator = field === start ? '' : field === 'hour' ? ' ' : ':';
    text += separator + padded(rest / FIELD_UNITS[field], field === 'day' ? 1 : 2);
    rest %= FIELD_UNITS[field];
  }
  return end === 'second' ? text + fractionText(rest) : text;
}

/** `INTERVAL '1 02' DAY TO HOUR`. */
export function intervalText(amount: bigint, type: IntervalType): string {
  const size = absolute(amount);
  const digits = type.kind === 'yearMonth' ? yearMonthDigits(size, type) : dayTimeDigits(size, type);
  const fields = type.start === type.end ? type.start : `${type.start} to ${type.end}`;
  return `INTERVAL '${amount < 0n ? '-' : ''}${digits}' ${fields.toUpperCase()}`;
}

/** `1 years 2 days 3.5 seconds`. */
export function calendarIntervalText({ months, days, micros }: CalendarIntervalValue): string {
  const seconds = absolute(micros % MICROS_PER_MINUTE);
  const secondsText = `${micros < 0n ? '-' : ''}${seconds / MICROS_PER_SECOND}${fractionText(seconds % MICROS_PER_SECOND)}`;
  const parts = [
    `${Math.trunc(months / 12)} years`,
    `${months % 12} months`,
    `${days} days`,
    `${micros / MICROS_PER_HOUR} hours`,
    `${(micros % MICROS_PER_HOUR) / MICROS_PER_MINUTE} minutes`,
    `${secondsText} seconds`,
  ];
  return parts.filter((part) => !/^-?0 /.test(part)).join(' ') || '0 seconds';
}
