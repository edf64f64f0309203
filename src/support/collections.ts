import { internalError } from './errors.js';

/** The element at an index that the caller knows to exist; negative indexes count from the end. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items[index < 0 ? items.length + index : index];
  if (item === undefined) throw internalError(`A list of ${items.length} has no element ${index}.`);
  return item;
}

/** Like `map`, but returns `items` itself when every element is unchanged. `change` is given no index. */
export function mapSame<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  let result: T[] | undefined;
  // Most of a short run is interpreted, and there an iterator costs more than the work.
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (item === undefined) continue;
    const next = change(item);
    if (next === item) continue;
    result ??= items.slice();
    result[index] = next;
  }
  return result ?? items;
}

export function partition<T>(items: Iterable<T>, test: (item: T) => boolean): [T[], T[]] {
  const yes: T[] = [];
  const no: T[] = [];
  for (const item of items) (test(item) ? yes : no).push(item);
  return [yes, no];
}

/** Pairs elements up to the length of the shorter list. */
export function zip<A, B>(left: readonly A[], right: readonly B[]): [A, B][] {
  const others = right[Symbol.iterator]();
  const pairs: [A, B][] = [];
  for (const item of left) {
    const other = others.next();
    if (other.done) break;
    pairs.push([item, other.value]);
  }
  return pairs;
}

/** The elements that all the lists start with. */
export function commonPrefix<T>([first = [], ...rest]: readonly (readonly T[])[]): readonly T[] {
  const end = first.findIndex((item, index) => rest.some((other) => other[index] !== item));
  return end < 0 ? first : first.slice(0, end);
}

/** Groups in order of first appearance. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the first element for each key. */
export function distinctBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  const kept: T[] = [];
  for (const item of items) {
    const key = keyOf(item);
    if (seen.has(key)) continue;
    seen.add(key);
    kept.push(item);
  }
  return kept;
}

/** Orders strings by code unit, as the JVM does; `localeCompare` would vary by machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null;
}

/** The first item whose key an earlier item has. */
export function firstRepeat<T>(items: readonly T[], keyOf: (item: T) => string): T | undefined {
  const seen = new Set<string>();
  return items.find((item) => seen.size === seen.add(keyOf(item)).size);
}

/** `node` itself when every field already has the given value. */
export function updated<N extends object>(node: N, fields: Partial<N>): N {
  for (const field in fields) if (fields[field] !== node[field]) return Object.assign({}, node, fields);
  return node;
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
