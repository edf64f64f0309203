import type { DataType } from '../../types/data-type.js';
import { parseDate, parseTime, parseTimestamp, parseTimestampNtz, trimBlanks } from '../../types/datetime-parse.js';
import { parseDecimal } from '../../types/decimal.js';
import { fitsInteger, wrapInteger } from '../../types/integers.js';
import { parseAnsiInterval, parseCalendarInterval } from '../../types/interval-parse.js';
import type { Value } from '../../types/value.js';

function parseBoolean(text: string): boolean | undefined {
  if (/^(t|true|y|yes|1)$/i.test(text)) return true;
  return /^(f|false|n|no|0)$/i.test(text) ? false : undefined;
}

/** With ANSI off, a fraction is allowed and dropped. */
function parseInteger(text: string, type: DataType, ansi: boolean): Value | undefined {
  const match = (ansi ? /^([+-]?)(\d+)$/ : /^([+-]?)(?=.)(\d*)(?:\.\d*)?$/).exec(text);
  const whole = match ? BigInt(`${match[1]}0${match[2]}`) : undefined;
  return whole !== undefined && fitsInteger(whole, type) ? wrapInteger(whole, type) : undefined;
}

function parseFloating(text: string): number | undefined {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text) || /^[+-]NaN$/.test(text)) return Number.NaN;
  const digits = text.replace(/[df]$/i, '');
  return parseDecimal(digits) ? Number(digits) : undefined;
}

/** Reads text as any type but a decimal, which can fail in more ways. Undefined when it is malformed. */
export function castFromText(
  text: string,
  to: DataType,
  ansi: boolean,
  timeZone: string,
  now: bigint,
): Value | undefined {
  switch (to.kind) {
    case 'binary':
      return new TextEncoder().encode(text);
    case 'boolean':
      return parseBoolean(trimBlanks(text));
    case 'float':
    case 'double': {
      const number = parseFloating(trimBlanks(text));
      return to.kind === 'float' && number !== undefined ? Math.fround(number) : number;
    }
    case 'date':
      return parseDate(text);
    case 'timestamp':
      return parseTimestamp(text, timeZone, now);
    case 'timestampNtz':
      return parseTimestampNtz(text);
    case 'time':
      return parseTime(text);
    case 'calendarInterval':
      return parseCalendarInterval(text) ?? null;
    case 'yearMonth':
    case 'dayTime':
      return parseAnsiInterval(text, to);
    default:
      return parseInteger(trimBlanks(text), to, ansi);
  }
}
