import { internalError } from '../support/errors.js';

/** A set of up to 120 patterns, in words small enough to stay unboxed. */
export interface Mask {
  readonly first: number;
  readonly second: number;
  readonly third: number;
  readonly fourth: number;
}

const WORD = 30;
export const EMPTY_MASK: Mask = { first: 0, second: 0, third: 0, fourth: 0 };

export function bitMask(index: number): Mask {
  if (index >= 4 * WORD) throw internalError('There are more patterns than a mask has bits.');
  const word = (number: number): number => (Math.floor(index / WORD) === number ? 1 << (index % WORD) : 0);
  return { first: word(0), second: word(1), third: word(2), fourth: word(3) };
}

export function union(a: Mask, b: Mask): Mask {
  const first = a.first | b.first;
  const second = a.second | b.second;
  const third = a.third | b.third;
  const fourth = a.fourth | b.fourth;
  if (first === a.first && second === a.second && third === a.third && fourth === a.fourth) return a;
  if (first === b.first && second === b.second && third === b.third && fourth === b.fourth) return b;
  return { first, second, third, fourth };
}

export function overlaps(a: Mask, b: Mask): boolean {
  return ((a.first & b.first) | (a.second & b.second) | (a.third & b.third) | (a.fourth & b.fourth)) !== 0;
}
