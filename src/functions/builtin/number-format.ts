// The number formats of `to_char` and `to_number`, such as `$9,999.99MI`.
import { SqlError, unsupported } from '../../support/errors.js';
import { type DecimalType, decimalType } from '../../types/data-type.js';
import { plainDecimalText } from '../../types/decimal.js';
import { absolute } from '../../types/integers.js';

interface NumberFormat {
  /** The signs and currency symbol before and after the digits, as tokens. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** Made of `0`, `9` and commas. */
  readonly whole: string;
  /** Absent without a decimal point. */
  readonly fraction: string | undefined;
  readonly type: DecimalType;
}

/** Far more than the 38 digits of a decimal need. */
const LONGEST_FORMAT = 500;

const tokensOf = (text = ''): string[] => text.match(/MI|PR|./g) ?? [];

function problemOf(format: string): string | undefined {
  if (format === '') return 'EMPTY';
  if (!/[09]/.test(format)) return 'WRONG_NUM_DIGIT';
  if ([/\./g, /\$/g, /S/g, /MI/g, /PR/g].some((token) => (format.match(token)?.length ?? 0) > 1))
    return 'WRONG_NUM_TOKEN';
  if (/\..*\$/.test(format)) return 'CUR_MUST_BEFORE_DEC';
  if (/[09].*\$/.test(format)) return 'CUR_MUST_BEFORE_DIGIT';
  if (/\..*,/.test(format)) return 'THOUSANDS_SEPS_MUST_BEFORE_DEC';
  return /(?<![09]),|,(?![09])/.test(format) ? 'CONT_THOUSANDS_SEPS' : undefined;
}

export function readNumberFormat(text: string): NumberFormat {
  if (text.length > LONGEST_FORMAT) throw unsupported(`a number format of over ${LONGEST_FORMAT} characters`);
  const format = text.toUpperCase().replaceAll('G', ',').replaceAll('D', '.');
  const match = /^((?:MI|S)?\$?)([09,]*)(?:\.([09]*))?(PR|MI|S)?$/.exec(format);
  const problem = problemOf(format);
  if (problem || !match) {
    throw new SqlError(`INVALID_FORMAT.${problem ?? 'UNEXPECTED_TOKEN'}`, `'${text}' is not a number format.`);
  }
  const [, before, whole = '', fraction, after] = match;
  const scale = fraction?.length ?? 0;
  const type = decimalType(whole.replaceAll(',', '').length + scale, scale);
  return { before: tokensOf(before), after: tokensOf(after), whole, fraction, type };
}

/** Fills the places from the right. A comma with no digit before it becomes a space. */
function wholeText(digits: string, format: string): string {
  const places = format.replaceAll(',', '').length;
  const filled = [...digits.padStart(places, ' ')].values();
  const groups = format.split(',').map((group) => Array.from(group, () => filled.next().value).join(''));
  return groups
    .map((group, index) => (format.split(',')[index]?.startsWith('0') ? group.replaceAll(' ', '0') : group))
    .join(',')
    .replace(/(?<= ),/g, ' ');
}

export function formatNumber(unscaled: bigint, scale: number, format: NumberFormat): string {
  const [allWhole = '', allFraction = ''] = plainDecimalText(absolute(unscaled), scale).split('.');
  const [whole, fraction] = [allWhole.replace(/^0+/, ''), allFraction.replace(/0+$/, '')];
  const { precision, scale: places } = format.type;
  const fits = whole.length <= precision - places && fraction.length <= places;
  const digits =
    wholeText(fits ? whole : '#'.repeat(precision - places), format.whole) +
    (format.fraction === undefined
      ? ''
      : places === 0
        ? ' '
        : `.${fits ? fraction.padEnd(places, '0') : '#'.repeat(places)}`);
  const negative = unscaled < 0n;
  const signs = new Map([
    ['S', negative ? '-' : '+'],
    ['MI', negative ? '-' : ' '],
    ['PR', negative ? '>' : '  '],
  ]);
  const textOf = (tokens: readonly string[]): string => tokens.map((token) => signs.get(token) ?? token).join('');
  const opening = negative && format.after.includes('PR') ? '<' : '';
  // A sign moves right through the padding, up to the first digit.
  const head = `${opening}${textOf(format.before)}${digits.replace(' .', '0.')}`.replace(/^([-+<])( +)/, '$2$1');
  return head + textOf(format.after);
}

const TOKEN_PATTERNS = new Map([
  ['S', '[-+]?'],
  ['MI', '-?'],
  ['PR', '>?'],
  ['$', '\\$'],
]);

/** The unscaled value, or undefined for text that does not follow the format. */
export function parseNumber(input: string, format: NumberFormat): bigint | undefined {
  const patternOf = (tokens: readonly string[]): string => tokens.map((token) => TOKEN_PATTERNS.get(token)).join('');
  const opening = format.after.includes('PR') ? '<?' : '';
  const point = format.fraction === undefined ? '' : `(?:\\.(\\d{0,${format.type.scale}}))?`;
  const text = input.replace(/\s/g, '');
  const match = new RegExp(`^${opening}${patternOf(format.before)}([\\d,]*)${point}${patternOf(format.after)}$`).exec(
    text,
  );
  if (!match || text.startsWith('<') !== text.endsWith('>')) return undefined;
  const [, whole = '', fraction = ''] = match;
  const [given, expected] = [whole.split(',').reverse(), format.whole.split(',').reverse()];
  const fitsGroup = (group: string, index: number): boolean => {
    const { length } = given[index] ?? '';
    return group.startsWith('0') ? length === group.length : length <= group.length;
  };
  if (given.length > expected.length || !expected.every(fitsGroup) || !/\d/.test(text)) return undefined;
  const size = BigInt(whole.replaceAll(',', '') + fraction.padEnd(format.type.scale, '0'));
  return /[-<]/.test(text) ? -size : size;
}
