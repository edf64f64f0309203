import { internalError } from '../support/errors.js';

/** A set of up to 90 patterns, in words small enough to stay unboxed. */
export interface Mask {
  readonly low: number;
  readonly middle: number;
  readonly high: number;
}

const WORD = 30;
export const EMPTY_MASK: Mask = { low: 0, middle: 0, high: 0 };

export function bitMask(index: number): Mask {
  if (index >= 3 * WORD) throw internalError('There are more patterns than a mask has bits.');
  const [word, bit] = [Math.floor(index / WORD), 1 << (index % WORD)];
  return { low: word === 0 ? bit : 0, middle: word === 1 ? bit : 0, high: word === 2 ? bit : 0 };
}

export function union(a: Mask, b: Mask): Mask {
  const low = a.low | b.low;
  const middle = a.middle | b.middle;
  const high = a.high | b.high;
  return low === a.low && middle === a.middle && high === a.high ? a : { low, middle, high };
}

export function overlaps(a: Mask, b: Mask): boolean {
  return ((a.low & b.low) | (a.middle & b.middle) | (a.high & b.high)) !== 0;
}
