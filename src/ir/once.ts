import type { Expression } from './expression.js';

/** Whether `shareRepeats` made this one object of several calls. */
export const isRepeat = (e: Expression): boolean => e.kind === 'Call' && e.tags?.repeated === true;

/**
 * Runs `compute` once for each such call. A rewrite that recurses through this
 * leaves it one object. `compute` must give equal results for equal input, and so draw no ids.
 */
export function oncePerRepeat<T>(compute: (e: Expression) => T): (e: Expression) => T {
  let results: Map<Expression, T> | undefined;
  return (e) => {
    if (!isRepeat(e)) return compute(e);
    results ??= new Map();
    const known = results.get(e);
    if (known !== undefined) return known;
    const result = compute(e);
    results.set(e, result);
    return result;
  };
}
