import { SqlError } from '../support/errors.js';
import { floorDiv } from './integers.js';

/** Seconds east of UTC at an instant, which is given in milliseconds since the epoch. */
type OffsetRule = (millis: number) => number;

const MILLIS_PER_DAY = 86_400_000;
const LATEST_DATE = 8.64e15;
const MAX_OFFSET = 18 * 3600;

function fixedOffset(zone: string): number | undefined {
  if (/^(Z|UTC|GMT|UT)$/.test(zone)) return 0;
  const match = /^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$/.exec(zone);
  if (!match) return undefined;
  const [hours = 0, minutes = 0, seconds = 0] = match.slice(2).filter(Boolean).map(Number);
  const offset = hours * 3600 + minutes * 60 + seconds;
  if (minutes > 59 || seconds > 59 || offset > MAX_OFFSET) return undefined;
  return match[1] === '-' ? -offset : offset;
}

/** Intl takes tens of milliseconds to start, so only named regions come here. */
function regionRule(zone: string): OffsetRule | undefined {
  if (!/^[A-Z]/.test(zone)) return undefined;
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
    return (millis) => {
      const text = format.format(Math.max(-LATEST_DATE, Math.min(LATEST_DATE, millis)));
      return fixedOffset(text.slice(text.indexOf('GMT'))) ?? 0;
    };
  } catch {
    return undefined;
  }
}

const rules = new Map<string, OffsetRule>();

function findRule(zone: string): OffsetRule | undefined {
  const known = rules.get(zone);
  if (known) return known;
  const offset = fixedOffset(zone);
  const rule = offset === undefined ? regionRule(zone) : (): number => offset;
  if (rule) rules.set(zone, rule);
  return rule;
}

function ruleOf(zone: string): OffsetRule {
  const rule = findRule(zone);
  if (!rule)
    throw new SqlError('INVALID_TIMEZONE', `'${zone}' is neither a region, such as Europe/Paris, nor an offset.`);
  return rule;
}

export function isTimeZone(zone: string): boolean {
  return findRule(zone) !== undefined;
}

/** The wall-clock time in `zone` at an instant. Both are in microseconds. */
export function toLocal(instant: bigint, zone: string): bigint {
  return instant + BigInt(ruleOf(zone)(Number(floorDiv(instant, 1000n)))) * 1_000_000n;
}

/** The instant at which the clocks of `zone` show `local`. In a gap or an overlap, the earlier offset applies. */
export function fromLocal(local: bigint, zone: string): bigint {
  const offsetAt = ruleOf(zone);
  const millis = Number(floorDiv(local, 1000n));
  const [before, after] = [offsetAt(millis - MILLIS_PER_DAY), offsetAt(millis + MILLIS_PER_DAY)];
  const applies = (offset: number): boolean => offsetAt(millis - offset * 1000) === offset;
  return local - BigInt(before === after || applies(before) || !applies(after) ? before : after) * 1_000_000n;
}
