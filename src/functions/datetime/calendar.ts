import { civilOf, daysOf, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from '../../types/datetime.js';

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const DAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** Monday is 0. */
export const weekdayOf = (days: number): number => ((days % 7) + 10) % 7;
export const dayOfYear = (days: number): number => days - daysOf(civilOf(days).year, 1, 1) + 1;
export const quarterOf = (days: number): number => Math.ceil(civilOf(days).month / 3);

/** An ISO week belongs to the year of its Thursday. */
export function isoWeekOf(days: number): { readonly year: number; readonly week: number } {
  const thursday = days - weekdayOf(days) + 3;
  return { year: civilOf(thursday).year, week: Math.ceil(dayOfYear(thursday) / 7) };
}

/** The first day of the week, month, quarter or year; undefined for any other unit. */
export function truncateDate(days: number, unit: string): number | undefined {
  const { year, month } = civilOf(days);
  switch (unit.toUpperCase()) {
    case 'WEEK':
      return days - weekdayOf(days);
    case 'MONTH':
    case 'MON':
    case 'MM':
      return daysOf(year, month, 1);
    case 'QUARTER':
      return daysOf(year, quarterOf(days) * 3 - 2, 1);
    case 'YEAR':
    case 'YYYY':
    case 'YY':
      return daysOf(year, 1, 1);
    default:
      return undefined;
  }
}

/** The units shorter than a day, in microseconds. */
export const CLOCK_UNITS: ReadonlyMap<string, bigint> = new Map([
  ['MICROSECOND', 1n],
  ['MILLISECOND', 1000n],
  ['SECOND', MICROS_PER_SECOND],
  ['MINUTE', MICROS_PER_MINUTE],
  ['HOUR', MICROS_PER_HOUR],
]);
