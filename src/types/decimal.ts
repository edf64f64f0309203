import { type DataType, type DecimalType, decimalType, MAX_PRECISION } from './data-type.js';
import { absolute, divideRounded, type Rounding } from './integers.js';

/** The number `unscaled / 10^scale`. The scale may be negative. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

/** What Spark picks when any decimal will do. */
export const DEFAULT_DECIMAL = decimalType(MAX_PRECISION, 18);

export function pow10(exponent: number): bigint {
  return 10n ** BigInt(exponent);
}

export function digitCount(unscaled: bigint): number {
  return `${absolute(unscaled)}`.length;
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return absolute(unscaled) < pow10(precision);
}

export function rescale(unscaled: bigint, from: number, to: number, rounding: Rounding = 'halfUp'): bigint {
  if (unscaled === 0n) return 0n;
  if (to >= from) return unscaled * pow10(to - from);
  // Dividing by more than this changes nothing, and a huge exponent would take long.
  return divideRounded(unscaled, pow10(Math.min(from - to, digitCount(unscaled) + 1)), rounding);
}

/** The value rounded to `type`, or undefined if it has too many digits. */
export function fitDecimal({ unscaled, scale }: Decimal, type: DecimalType): bigint | undefined {
  if (unscaled !== 0n && digitCount(unscaled) - scale > type.precision - type.scale) return undefined;
  const result = rescale(unscaled, scale, type.scale);
  return fitsPrecision(result, type.precision) ? result : undefined;
}

export function parseDecimal(text: string): Decimal | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,9}))?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  return { unscaled: BigInt(`${sign}${whole}${fraction}`), scale: fraction.length - Number(exponent) };
}

export function plainDecimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return `${unscaled * pow10(-scale)}`;
  const digits = `${absolute(unscaled)}`.padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** As Java's BigDecimal prints: in scientific notation below 0.000001, so that zero at scale 10 is `0E-10`. */
export function decimalText(unscaled: bigint, scale: number): string {
  const digits = `${absolute(unscaled)}`;
  const exponent = digits.length - 1 - scale;
  if (scale >= 0 && exponent >= -6) return plainDecimalText(unscaled, scale);
  return `${plainDecimalText(unscaled, digits.length - 1)}E${exponent > 0 ? '+' : ''}${exponent}`;
}

export function decimalToNumber(unscaled: bigint, scale: number): number {
  return Number(`${unscaled}e${-scale}`);
}

/** The shortest decimal that reads back as `value`; undefined for NaN and the infinities. */
export function numberToDecimal(value: number): Decimal | undefined {
  return parseDecimal(`${value}`);
}

export function boundedDecimal(precision: number, scale: number): DecimalType {
  return decimalType(Math.min(precision, MAX_PRECISION), Math.min(scale, MAX_PRECISION));
}

const STAND_INS: Readonly<Partial<Record<DataType['kind'], DecimalType>>> = {
  boolean: decimalType(1, 0),
  byte: decimalType(3, 0),
  short: decimalType(5, 0),
  int: decimalType(10, 0),
  long: decimalType(20, 0),
  float: decimalType(14, 7),
  double: decimalType(30, 15),
};

/** The decimal type that stands in for a numeric type. */
export function decimalFor(type: DataType): DecimalType {
  return type.kind === 'decimal' ? type : (STAND_INS[type.kind] ?? DEFAULT_DECIMAL);
}

export function integerDigits(type: DecimalType): number {
  return type.precision - type.scale;
}

/** Whether every value of `narrow` is also one of `wide`. */
export function holdsDecimal(wide: DecimalType, narrow: DecimalType): boolean {
  return integerDigits(wide) >= integerDigits(narrow) && wide.scale >= narrow.scale;
}

/** The type that holds both. Past 38 digits it gives up fraction digits, or with `keepFraction` integer digits. */
export function widerDecimal(a: DecimalType, b: DecimalType, keepFraction: boolean): DecimalType {
  const scale = Math.max(a.scale, b.scale);
  const precision = Math.max(integerDigits(a), integerDigits(b)) + scale;
  return boundedDecimal(precision, keepFraction ? scale : Math.max(0, scale - Math.max(0, precision - MAX_PRECISION)));
}

const MINIMUM_ADJUSTED_SCALE = 6;

function adjusted(precision: number, scale: number): DecimalType {
  if (precision <= MAX_PRECISION) return decimalType(precision, scale);
  const room = MAX_PRECISION - (precision - scale);
  return decimalType(MAX_PRECISION, Math.max(room, Math.min(scale, MINIMUM_ADJUSTED_SCALE)));
}

function quotientType(a: DecimalType, b: DecimalType, allowLoss: boolean): DecimalType {
  const whole = integerDigits(a) + b.scale;
  const scale = Math.max(MINIMUM_ADJUSTED_SCALE, a.scale + b.precision + 1);
  if (allowLoss) return adjusted(whole + scale, scale);
  const [keptWhole, keptScale] = [Math.min(whole, MAX_PRECISION), Math.min(scale, MAX_PRECISION)];
  const excess = keptWhole + keptScale - MAX_PRECISION;
  return excess > 0
    ? decimalType(MAX_PRECISION, keptScale - Math.floor(excess / 2) - 1)
    : decimalType(keptWhole + keptScale, keptScale);
}

export function decimalResultType(
  operator: '+' | '-' | '*' | '/' | '%',
  a: DecimalType,
  b: DecimalType,
  allowLoss: boolean,
): DecimalType {
  const limited = allowLoss ? adjusted : boundedDecimal;
  const scale = Math.max(a.scale, b.scale);
  switch (operator) {
    case '+':
    case '-':
      return limited(Math.max(integerDigits(a), integerDigits(b)) + scale + 1, scale);
    case '*':
      return limited(a.precision + b.precision + 1, a.scale + b.scale);
    case '/':
      return quotientType(a, b, allowLoss);
    case '%':
      return limited(Math.min(integerDigits(a), integerDigits(b)) + scale, scale);
  }
}
