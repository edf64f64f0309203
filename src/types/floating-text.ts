// Floats and doubles as Java 17 prints them. That is usually, but not always, the shortest text that reads back: 1e23
// prints as 9.999999999999999E22.
import { type Decimal, digitCount, plainDecimalText, pow10, rescale } from './decimal.js';

interface Format {
  readonly significandBits: number;
  readonly leastExponent: number;
}

/** The position of the highest set bit. */
function binaryExponent(size: number): number {
  const guess = Math.floor(Math.log2(size));
  return 2 ** guess > size ? guess - 1 : guess;
}

/** A whole number prints all its digits but those far below its precision. */
function wholeDigits(size: number, { significandBits }: Format): Decimal {
  const dropped = Math.max(0, Math.floor((binaryExponent(size) - significandBits - 1) * Math.log10(2)));
  return { unscaled: rescale(BigInt(size), 0, -dropped), scale: -dropped };
}

/** The fewest digits, two at least, that lie strictly nearer to `size` than to its neighbours. */
function distinctDigits(size: number, { significandBits, leastExponent }: Format): Decimal {
  const step = Math.max(binaryExponent(size) - significandBits + 1, leastExponent);
  const significand = BigInt(size / 2 ** step);
  // Counted in quarter steps. A power of two has a nearer neighbour below, and that margin is used on both sides.
  const quarters = (significand & (significand - 1n)) === 0n ? 1n : 2n;
  const [up, down] = [2n ** BigInt(Math.max(step, 0)), 2n ** BigInt(Math.max(-step, 0))];
  for (let scale = 1 - Number(size.toExponential(20).split('e')[1]); ; scale++) {
    const [factor, unit] = [up * pow10(Math.max(scale, 0)), 4n * down * pow10(Math.max(-scale, 0))];
    const [exact, margin] = [4n * significand * factor, quarters * factor];
    const [unscaled, rest] = [exact / unit, exact % unit];
    const [low, high] = [rest < margin, unit - rest < margin];
    const nearerAbove = 2n * rest > unit || (2n * rest === unit && unscaled % 2n === 1n);
    if (low || high) return { unscaled: high && (!low || nearerAbove) ? unscaled + 1n : unscaled, scale };
  }
}

function floatingText(value: number, format: Format): string {
  if (!Number.isFinite(value)) return `${value}`;
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  const { unscaled, scale } = (Number.isInteger(size) && size < 2 ** 63 ? wholeDigits : distinctDigits)(size, format);
  const exponent = digitCount(unscaled) - 1 - scale;
  const shown = exponent >= -3 && exponent < 7 ? 0 : exponent;
  const digits = plainDecimalText(unscaled * 10n, scale + shown + 1).replace(/(?<=\.\d+?)0+$/, '');
  return `${value < 0 ? '-' : ''}${digits}${shown === 0 ? '' : `E${shown}`}`;
}

export function doubleText(value: number): string {
  return floatingText(value, { significandBits: 53, leastExponent: -1074 });
}

export function floatText(value: number): string {
  return floatingText(value, { significandBits: 24, leastExponent: -149 });
}
