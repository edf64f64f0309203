import type { Range } from './plan.js';

export function rangeLength({ start, end, step }: Range): bigint {
  const [distance, stride] = step > 0n ? [end - start, step] : [start - end, -step];
  return distance > 0n ? (distance + stride - 1n) / stride : 0n;
}
