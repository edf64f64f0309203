import { civilOf, daysOf, isValidDate, microsOfClock, midnightOf } from '../../types/datetime.js';
import { fromLocal, isTimeZone } from '../../types/time-zone.js';
import { MONTH_NAMES } from './calendar.js';
import { type PatternItem, readPattern } from './pattern.js';

type FieldItem = Extract<PatternItem, { kind: 'field' }>;

/** The text read for each pattern letter, with the letter's count. */
type Fields = Map<string, { readonly text: string; readonly count: number }>;

const isZoneLetter = (letter: string): boolean => 'VzOXxZ'.includes(letter);
const isDigitField = (item: PatternItem | undefined): item is FieldItem =>
  item?.kind === 'field' && ('yDdHkKhmsS'.includes(item.letter) || ('ML'.includes(item.letter) && item.count < 3));

function offsetSyntax({ letter, count }: FieldItem): string {
  if (letter === 'O' || (letter === 'Z' && count === 4)) return 'GMT(?:[+-]\\d\\d?(?::\\d\\d)?)?';
  const colon = count === 5 || (count === 3 && letter !== 'Z');
  const minutes = colon ? ':\\d\\d' : count === 1 && letter !== 'Z' ? '(?:\\d\\d)?' : '\\d\\d';
  return `${letter === 'X' || (letter === 'Z' && count === 5) ? 'Z|' : ''}[+-]\\d\\d${minutes}`;
}

/** `reserved` digits must be left for the fixed-width fields that follow with no separator. */
function fieldSyntax(item: FieldItem, reserved: number): string {
  const { letter, count } = item;
  if (letter === 'S') return `\\d{1,${count}}`;
  if (letter === 'y' && count >= 4)
    return `\\d{${count}}(?!\\d{${reserved + 1}})|[+-]\\d{${count},9}(?=\\d{${reserved}})`;
  if (isDigitField(item)) return count === 2 && letter !== 'D' ? '\\d\\d' : `\\d{${count},9}(?=\\d{${reserved}})`;
  if (letter === 'M' || letter === 'L')
    return MONTH_NAMES.map((name) => (count === 4 ? name : name.slice(0, 3))).join('|');
  if (letter === 'a' || letter === 'G') return letter === 'a' ? '[AP]M' : 'AD|BC';
  return letter === 'V' || letter === 'z' ? '[\\w/]*[+-]\\d\\d:\\d\\d|[a-z][\\w/]*' : offsetSyntax(item);
}

function reservedAfter(items: readonly PatternItem[], index: number): number {
  const next = items[index + 1];
  return isDigitField(next) && next.letter !== 'S' && next.count > 1 ? next.count + reservedAfter(items, index + 1) : 0;
}

/** Reads `items` from `start` on, with no backtracking. Gives the position after them, or undefined. */
function readItems(items: readonly PatternItem[], text: string, start: number, fields: Fields): number | undefined {
  let position = start;
  for (const [index, item] of items.entries()) {
    if (item.kind === 'text') {
      if (text.slice(position, position + item.text.length).toLowerCase() !== item.text.toLowerCase()) return undefined;
      position += item.text.length;
    } else if (item.kind === 'optional') {
      const found: Fields = new Map();
      const end = readItems(item.items, text, position, found);
      if (end !== undefined) for (const [letter, field] of found) fields.set(letter, field);
      position = end ?? position;
    } else {
      const match = new RegExp(`^(?:${fieldSyntax(item, reservedAfter(items, index))})`, 'i').exec(
        text.slice(position),
      );
      if (!match) return undefined;
      fields.set(isZoneLetter(item.letter) ? 'V' : item.letter.replace('L', 'M'), {
        text: match[0],
        count: item.count,
      });
      position += match[0].length;
    }
  }
  return position;
}

const numberOf = (fields: Fields, letter: string, absent: number): number => Number(fields.get(letter)?.text ?? absent);

function dateOf(fields: Fields): number | undefined {
  const written = numberOf(fields, 'y', 1970) + (fields.get('y')?.count === 2 ? 2000 : 0);
  const year = fields.get('G')?.text.toUpperCase() === 'BC' ? 1 - written : written;
  const monthText = fields.get('M')?.text.toLowerCase() ?? '1';
  const month = Number(monthText) || MONTH_NAMES.findIndex((name) => name.toLowerCase().startsWith(monthText)) + 1;
  const day = numberOf(fields, 'd', 1);
  if (!isValidDate(year, month, day)) return undefined;
  if (!fields.has('D')) return daysOf(year, month, day);
  const days = daysOf(year, 1, numberOf(fields, 'D', 1));
  const date = civilOf(days);
  const agrees = (!fields.has('M') || date.month === month) && (!fields.has('d') || date.day === day);
  return date.year === year && agrees ? days : undefined;
}

function timeOf(fields: Fields): bigint | undefined {
  const [h, k, minute, second] = [
    numberOf(fields, 'h', 12),
    numberOf(fields, 'k', 24),
    numberOf(fields, 'm', 0),
    numberOf(fields, 's', 0),
  ];
  const ofHalfDay = numberOf(fields, 'K', h % 12);
  const half = fields.get('a')?.text.toUpperCase();
  const hour = numberOf(fields, 'H', fields.has('k') ? k % 24 : ofHalfDay + (half === 'PM' ? 12 : 0));
  if (h < 1 || h > 12 || k < 1 || k > 24 || ofHalfDay > 11 || hour > 23 || minute > 59 || second > 59) return undefined;
  if (half && (half === 'PM') !== hour >= 12) return undefined;
  return microsOfClock({
    hour,
    minute,
    second,
    micro: Number((fields.get('S')?.text ?? '').padEnd(6, '0').slice(0, 6)),
  });
}

/** The instant that `text` names, or undefined. With no `zone` the result is a wall-clock time. */
export function parseWithPattern(text: string, pattern: string, zone?: string): bigint | undefined {
  const fields: Fields = new Map();
  if (readItems(readPattern(pattern, 'parse'), text, 0, fields) !== text.length) return undefined;
  const [days, micros, ownZone] = [dateOf(fields), timeOf(fields), fields.get('V')?.text];
  if (days === undefined || micros === undefined || (ownZone && !isTimeZone(ownZone))) return undefined;
  const local = midnightOf(days) + micros;
  return zone === undefined ? local : fromLocal(local, ownZone ?? zone);
}
