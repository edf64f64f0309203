// The lenient formats that casts and typed literals accept.
import { DATE, TIMESTAMP } from './data-type.js';
import { dayOf, daysOf, isValidDate, MICROS_PER_HOUR, microsOfClock, midnightOf } from './datetime.js';
import { fitsInteger } from './integers.js';
import { fromLocal, isTimeZone, toLocal } from './time-zone.js';

/** Removes spaces and control characters from both ends, as casts do. */
export function trimBlanks(text: string): string {
  const isBlank = (index: number): boolean => text.charCodeAt(index) <= 32 || text.charCodeAt(index) === 127;
  let [start, end] = [0, text.length];
  while (start < end && isBlank(start)) start++;
  while (end > start && isBlank(end - 1)) end--;
  return text.slice(start, end);
}

function checkedDays([, year, month = '1', day = '1']: RegExpExecArray): number | undefined {
  const parts = [Number(year), Number(month), Number(day)] as const;
  return isValidDate(...parts) ? daysOf(...parts) : undefined;
}

export function parseDate(text: string): number | undefined {
  const match = /^([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T].*)?)?)?$/s.exec(trimBlanks(text));
  const days = match ? checkedDays(match) : undefined;
  return days !== undefined && fitsInteger(BigInt(days), DATE) ? days : undefined;
}

interface TimestampParts {
  /** Absent when the text is only a time of day. */
  readonly days?: number | undefined;
  readonly micros: bigint;
  readonly zone?: string | undefined;
}

function parseClock(text: string): TimestampParts | undefined {
  const match = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?!\d)(?:\.(\d*))?(.+)?)?)?$/s.exec(text);
  if (!match) return undefined;
  const [hour = 0, minute = 0, second = 0] = match.slice(1, 4).map((part) => Number(part ?? 0));
  const micro = Number((match[4] ?? '').slice(0, 6).padEnd(6, '0'));
  const zone = match[5]?.trim();
  if (hour > 23 || minute > 59 || second > 59 || (zone !== undefined && !isTimeZone(zone))) return undefined;
  return { micros: microsOfClock({ hour, minute, second, micro }), zone };
}

export function timestampParts(untrimmed: string): TimestampParts | undefined {
  const text = trimBlanks(untrimmed);
  if (/^(T|\d\d?:)/.test(text)) return parseClock(text.replace(/^T/, ''));
  const match = /^([+-]?\d{4,6})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](.*))?)?)?$/s.exec(text);
  if (!match) return undefined;
  const days = checkedDays(match);
  const clock = match[4] === undefined ? { micros: 0n } : parseClock(match[4]);
  return days === undefined || !clock ? undefined : { ...clock, days };
}

const inRange = (micros: bigint): bigint | undefined => (fitsInteger(micros, TIMESTAMP) ? micros : undefined);

/** A bare time of day falls on the date of `now`, and is refused without it. */
export function parseTimestamp(text: string, sessionZone: string, now?: bigint): bigint | undefined {
  const parts = timestampParts(text);
  if (!parts) return undefined;
  const zone = parts.zone ?? sessionZone;
  const days = parts.days ?? (now === undefined ? undefined : dayOf(toLocal(now, zone)));
  return days === undefined ? undefined : inRange(fromLocal(midnightOf(days) + parts.micros, zone));
}

/** A zone in the text is ignored. */
export function parseTimestampNtz(text: string): bigint | undefined {
  const parts = timestampParts(text);
  return parts?.days === undefined ? undefined : inRange(midnightOf(parts.days) + parts.micros);
}

/** Nanoseconds since midnight. The text may end in AM or PM. */
export function parseTime(text: string): bigint | undefined {
  const trimmed = trimBlanks(text);
  const half = /[AP]M$/i.exec(trimmed)?.[0].toUpperCase();
  const parts = timestampParts(half ? trimmed.slice(0, -2) : trimmed);
  if (!parts || parts.days !== undefined || parts.zone !== undefined) return undefined;
  if (!half) return parts.micros * 1000n;
  const noon = 12n * MICROS_PER_HOUR;
  if (parts.micros < MICROS_PER_HOUR || parts.micros >= noon + MICROS_PER_HOUR) return undefined;
  return ((parts.micros % noon) + (half === 'PM' ? noon : 0n)) * 1000n;
}
