import type { DataType } from './data-type.js';

const BITS: Readonly<Partial<Record<DataType['kind'], number>>> = {
  byte: 8,
  short: 16,
  int: 32,
  date: 32,
  yearMonth: 32,
};

/** The width of a type that is stored as a whole number. */
export function bitsOf(type: DataType): number {
  return BITS[type.kind] ?? 64;
}

export function fitsInteger(value: bigint, type: DataType): boolean {
  return BigInt.asIntN(bitsOf(type), value) === value;
}

/** The value as `type` stores it, wrapping around as the JVM does. */
export function wrapInteger(value: bigint, type: DataType): number | bigint {
  const bits = bitsOf(type);
  const wrapped = BigInt.asIntN(bits, value);
  return bits === 64 ? wrapped : Number(wrapped);
}

export function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export type Rounding = 'halfUp' | 'halfEven' | 'floor' | 'ceiling' | 'down';

export function divideRounded(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const quotient = dividend / divisor;
  const remainder = dividend % divisor;
  if (remainder === 0n || rounding === 'down') return quotient;
  const negative = dividend < 0n !== divisor < 0n;
  const away = negative ? quotient - 1n : quotient + 1n;
  if (rounding === 'floor' || rounding === 'ceiling') return negative === (rounding === 'floor') ? away : quotient;
  const excess = 2n * absolute(remainder) - absolute(divisor);
  return excess > 0n || (excess === 0n && (rounding === 'halfUp' || quotient % 2n !== 0n)) ? away : quotient;
}

export function floorDiv(dividend: bigint, divisor: bigint): bigint {
  return divideRounded(dividend, divisor, 'floor');
}

export function floorMod(dividend: bigint, divisor: bigint): bigint {
  return dividend - floorDiv(dividend, divisor) * divisor;
}

export function padded(value: number | bigint, width: number): string {
  return `${value}`.padStart(width, '0');
}
