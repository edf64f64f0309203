import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { LEGACY_INTERVALS } from '../../support/settings/parser.js';
import type { Span } from '../../support/source.js';
import type { Constant } from '../../syntax/expression.js';
import { CALENDAR_INTERVAL, type DayTimeField, LONG, type YearMonthField } from '../../types/data-type.js';
import { MICROS_PER_DAY } from '../../types/datetime.js';
import { fitsInteger } from '../../types/integers.js';
import type { IntervalType } from '../../types/interval.js';
import { INTERVAL_FIELDS, intervalUnit, parseAnsiInterval, parseCalendarInterval } from '../../types/interval-parse.js';
import type { CalendarIntervalValue } from '../../types/value.js';
import { isOn, type ParseOptions } from '../options.js';
import { invalid } from './errors.js';

type Field = YearMonthField | DayTimeField;

/** `-1 DAY`, or with `to`, `'1-2' YEAR TO MONTH`. */
interface Term {
  readonly negative: boolean;
  readonly amount: string;
  readonly quoted: boolean;
  readonly unit: string;
  readonly to: string | null;
}

export function isUnitWord(word: string): boolean {
  return intervalUnit(word) !== undefined || /^NANOSECONDS?$/.test(word);
}

function badFormat(reason: string, message: string, span: Span): SqlError {
  return new SqlError(`INVALID_INTERVAL_FORMAT.${reason}`, message, span);
}

function fieldOf(word: string, span: Span): Field {
  const unit = intervalUnit(word);
  if (!unit) throw badFormat('INVALID_UNIT', `An interval cannot be counted in ${word.toUpperCase()}.`, span);
  return unit === 'week' ? 'day' : unit === 'millisecond' || unit === 'microsecond' ? 'second' : unit;
}

function isYearMonth(field: Field): field is YearMonthField {
  return field === 'year' || field === 'month';
}

function spanning(start: Field, end: Field): IntervalType | undefined {
  if (isYearMonth(start)) return isYearMonth(end) ? { kind: 'yearMonth', start, end } : undefined;
  return isYearMonth(end) ? undefined : { kind: 'dayTime', start, end };
}

/** The type `INTERVAL from [TO to]`. */
export function typeOf(from: string, to: string | null, span: Span): IntervalType {
  const [start, end] = [fieldOf(from, span), fieldOf(to ?? from, span)];
  const type = spanning(start, end);
  if (type && (to === null || INTERVAL_FIELDS.indexOf(start) < INTERVAL_FIELDS.indexOf(end))) return type;
  throw badFormat('UNSUPPORTED_FROM_TO_EXPRESSION', `There is no interval from ${start} to ${end}.`, span);
}

/** The literal's type runs from the largest unit that it names to the smallest. */
function fromUnits(
  value: CalendarIntervalValue,
  units: readonly string[],
  options: ParseOptions,
  span: Span,
): Constant {
  if (isOn(LEGACY_INTERVALS, options)) return { kind: 'Constant', value, type: CALENDAR_INTERVAL, span };
  const named = units.map((unit) => fieldOf(unit, span));
  const fields = INTERVAL_FIELDS.filter((field) => named.includes(field));
  const type = spanning(at(fields, 0), at(fields, -1));
  if (!type) throw invalid('An interval cannot mix years or months with smaller units.', span);
  if (type.kind === 'yearMonth') return { kind: 'Constant', value: value.months, type, span };
  const micros = BigInt(value.days) * MICROS_PER_DAY + value.micros;
  if (fitsInteger(micros, LONG)) return { kind: 'Constant', value: micros, type, span };
  throw new SqlError('INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION', 'This interval is too long.', span);
}

/** `INTERVAL '1 day 2 hours'`. */
export function fromText(text: string, options: ParseOptions, span: Span): Constant {
  const value = parseCalendarInterval(text);
  if (!value) throw new SqlError('INVALID_TYPED_LITERAL', `'${text}' is not an interval such as '1 day'.`, span);
  return fromUnits(value, text.match(/[a-z]+/gi)?.filter(intervalUnit) ?? [], options, span);
}

function signedAmount({ negative, amount }: Term): string {
  const text = amount.trim();
  if (!negative) return text;
  return text.startsWith('-') ? text.slice(1) : `-${text.replace(/^\+/, '')}`;
}

function fromRange(term: Term, options: ParseOptions, span: Span): Constant {
  if (!term.quoted) throw invalid('The value of an interval with TO must be in quotes.', span);
  const type = typeOf(term.unit, term.to, span);
  const value = parseAnsiInterval(signedAmount(term), type);
  if (value === undefined) {
    const unmatched = /^[+-]?\d+-\d+$/.test(term.amount) ? 'INTERVAL_PARSING' : 'UNMATCHED_FORMAT_STRING';
    const reason = type.kind === 'dayTime' ? 'UNMATCHED_FORMAT_STRING_WITH_NOTICE' : unmatched;
    throw badFormat(reason, `'${term.amount}' is not an interval from ${type.start} to ${type.end}.`, span);
  }
  if (!isOn(LEGACY_INTERVALS, options)) return { kind: 'Constant', value, type, span };
  const [months, micros] = typeof value === 'number' ? [value, 0n] : [0, value];
  const calendar = { months, days: Number(micros / MICROS_PER_DAY), micros: micros % MICROS_PER_DAY };
  return { kind: 'Constant', value: calendar, type: CALENDAR_INTERVAL, span };
}

function termText(term: Term, span: Span): string {
  const amount = signedAmount(term);
  fieldOf(term.unit, span);
  if (/[a-z]/i.test(amount)) throw invalid(`An interval needs a plain number before ${term.unit}.`, span);
  if (!/^[+-]?\s*(\d+(?:\.\d*)?|\.\d+)$/.test(amount))
    throw badFormat('INVALID_VALUE', `'${amount}' is not a number.`, span);
  if (/\.\d/.test(amount) && intervalUnit(term.unit) !== 'second') {
    throw badFormat('INVALID_FRACTION', 'Only seconds may have a fraction.', span);
  }
  return `${amount} ${term.unit}`;
}

export function fromTerms(terms: readonly Term[], options: ParseOptions, span: Span): Constant {
  if (terms.some((term) => term.to !== null)) {
    if (terms.length > 1) throw invalid('An interval with TO can have no further parts.', span);
    return fromRange(at(terms, 0), options, span);
  }
  const value = parseCalendarInterval(terms.map((term) => termText(term, span)).join(' '));
  if (!value) throw badFormat('ARITHMETIC_EXCEPTION', 'This interval is too long.', span);
  return fromUnits(
    value,
    terms.map((term) => term.unit),
    options,
    span,
  );
}
