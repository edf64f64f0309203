// The proleptic Gregorian calendar. `Date` is not used, since Spark's years reach further than its own.
import type { DataType } from './data-type.js';
import { floorDiv, floorMod, padded } from './integers.js';
import { fromLocal, toLocal } from './time-zone.js';

export const MICROS_PER_SECOND = 1_000_000n;
export const MICROS_PER_MINUTE = 60n * MICROS_PER_SECOND;
export const MICROS_PER_HOUR = 60n * MICROS_PER_MINUTE;
export const MICROS_PER_DAY = 24n * MICROS_PER_HOUR;

export interface CivilDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface ClockTime {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly micro: number;
}

/** Days from 1970-01-01 to the first of January. */
function startOfYear(year: number): number {
  const past = year - 1;
  return past * 365 + Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400) - 719_162;
}

export function daysInMonth(year: number, month: number): number {
  if (month === 2) return startOfYear(year + 1) - startOfYear(year) - 337;
  return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31;
}

export function isValidDate(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
}

/** Days since 1970-01-01. */
export function daysOf(year: number, month: number, day: number): number {
  let days = startOfYear(year) + day - 1;
  for (let earlier = 1; earlier < month; earlier++) days += daysInMonth(year, earlier);
  return days;
}

export function civilOf(days: number): CivilDate {
  let year = 1971 + Math.floor(days / 365.2425);
  while (startOfYear(year) > days) year--;
  let [month, day] = [1, days - startOfYear(year) + 1];
  while (day > daysInMonth(year, month)) day -= daysInMonth(year, month++);
  return { year, month, day };
}

/** A day that the target month lacks becomes its last. */
export function addMonths(days: number, months: number): number {
  const start = civilOf(days);
  const total = start.year * 12 + start.month - 1 + months;
  const year = Math.floor(total / 12);
  const month = total - year * 12 + 1;
  return daysOf(year, month, Math.min(start.day, daysInMonth(year, month)));
}

/** The date of a wall-clock time. */
export function dayOf(local: bigint): number {
  return Number(floorDiv(local, MICROS_PER_DAY));
}

export function midnightOf(days: number): bigint {
  return BigInt(days) * MICROS_PER_DAY;
}

export function clockOf(local: bigint): ClockTime {
  const micros = Number(floorMod(local, MICROS_PER_DAY));
  const seconds = Math.floor(micros / 1e6);
  return {
    hour: Math.floor(seconds / 3600),
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
    micro: micros % 1e6,
  };
}

export function microsOfClock({ hour, minute, second, micro }: ClockTime): bigint {
  return BigInt(((hour * 60 + minute) * 60 + second) * 1e6 + micro);
}

/** The zone in which values of `type` are read: a timestamp without time zone is stored as if in UTC. */
export function zoneFor(type: DataType, sessionZone: string): string {
  return type.kind === 'timestampNtz' ? 'UTC' : sessionZone;
}

/** Months and days move the calendar in `zone`; microseconds are elapsed time. */
export function addToTimestamp(instant: bigint, months: number, days: number, micros: bigint, zone: string): bigint {
  if (months === 0 && days === 0) return instant + micros;
  const local = toLocal(instant, zone);
  const moved = midnightOf(addMonths(dayOf(local), months) + days) + floorMod(local, MICROS_PER_DAY);
  // In an overlap the start's own offset is kept, if it is one of the two.
  const sameOffset = instant + moved - local;
  return (toLocal(sameOffset, zone) === moved ? sameOffset : fromLocal(moved, zone)) + micros;
}

export function dateText(days: number): string {
  const { year, month, day } = civilOf(days);
  const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
  return `${sign}${padded(Math.abs(year), 4)}-${padded(month, 2)}-${padded(day, 2)}`;
}

/** The digits after the seconds, with their point; nothing for a whole second. */
export function fractionText(micro: number | bigint): string {
  return `.${padded(micro, 6)}`.replace(/\.?0*$/, '');
}

export function clockText(local: bigint): string {
  const { hour, minute, second, micro } = clockOf(local);
  return `${padded(hour, 2)}:${padded(minute, 2)}:${padded(second, 2)}${fractionText(micro)}`;
}

export function timestampText(instant: bigint, zone: string): string {
  const local = toLocal(instant, zone);
  return `${dateText(dayOf(local))} ${clockText(local)}`;
}
