// The one order of findings, in a statement and over a whole run.
import { briefBytes } from '../support/bytes.js';
import { counted } from '../support/text.js';
import type { FindingRule, FindingSize } from './result.js';

/** Wrong rows and failures outrank any waste, and what costs nothing comes last. */
export const GRAVITY: Readonly<Record<FindingRule, number>> = {
  'spark-fails': 2,
  'uncovered-reader': 2,
  'inconsistent-rows': 2,
  'filter-applied-twice': 2,
  recomputed: 1,
  'repeated-work': 1,
  'materialized-not-shared': 1,
  'repeated-call': 1,
  'nested-loop-join': 1,
  'large-broadcast': 1,
  'single-partition': 1,
  // Its author finds this out at the first run, or is trying the option on purpose.
  'needs-newer-spark': 0,
  'option-ignored': -1,
  unused: -1,
};

/** Work of unknown size ranks below what is known to be large, and above what is known to be modest. */
const UNKNOWN_BYTES = 2 ** 30;

export const isUnsized = ({ bytes, operators }: FindingSize): boolean => bytes === undefined && operators !== undefined;

const weight = (size: FindingSize): number =>
  isUnsized(size) ? Math.max(size.leastBytes ?? 0, UNKNOWN_BYTES) : (size.bytes ?? 0);

export function largestFirst(a: FindingSize, b: FindingSize): number {
  return weight(b) - weight(a) || (b.operators ?? 0) - (a.operators ?? 0);
}

type Ranked = FindingSize & { readonly rule: FindingRule };

export function worstFirst(a: Ranked, b: Ranked): number {
  return GRAVITY[b.rule] - GRAVITY[a.rule] || largestFirst(a, b);
}

/** The size of several pieces of work together. */
export function totalSize(sizes: readonly FindingSize[]): FindingSize {
  const sum = (amount: (size: FindingSize) => number | undefined): number =>
    sizes.reduce((total, size) => total + (amount(size) ?? 0), 0);
  const known = sum(({ bytes, leastBytes }) => bytes ?? leastBytes);
  const [extraScans, operators] = [sum((size) => size.extraScans), sum((size) => size.operators)];
  return {
    ...(known > 0 && (sizes.some(isUnsized) ? { leastBytes: known } : { bytes: known })),
    ...(extraScans > 0 && { extraScans }),
    ...(operators > 0 && { operators }),
  };
}

/** Such as `40 GiB read again`, or undefined for a finding that has no size. */
export function sizeText(size: FindingSize): string | undefined {
  const { bytes, leastBytes, extraScans, operators = 0 } = size;
  const known = bytes ?? leastBytes;
  if (known !== undefined)
    return `${bytes === undefined ? 'over ' : ''}${briefBytes(BigInt(Math.round(known)))} ${extraScans ? 'read again' : 'of input'}`;
  if (!isUnsized(size)) return undefined;
  return extraScans ? `${counted(operators, 'operator')} repeated, size unknown` : 'size unknown';
}
