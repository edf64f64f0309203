const resets: (() => void)[] = [];

/** Caches a property of an immutable node. A cache on the node itself would go stale when the node is spread. */
export function memoize<N extends object, T>(compute: (node: N) => T): (node: N) => T {
  let cache = new WeakMap<N, T>();
  resets.push(() => {
    cache = new WeakMap();
  });
  return (node) => {
    let value = cache.get(node);
    if (value === undefined) {
      value = compute(node);
      cache.set(node, value);
    }
    return value;
  };
}

const interned = new Map<string, number>();

/** A small integer that is equal exactly for equal text, until the next reset. */
export function intern(text: string): number {
  let key = interned.get(text);
  if (key === undefined) {
    key = interned.size;
    interned.set(text, key);
  }
  return key;
}

/** Called between statements. Cached keys are only valid with the intern table, so both go together. */
export function resetCaches(): void {
  interned.clear();
  for (const reset of resets) reset();
}
