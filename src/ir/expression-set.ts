import { expressionKey } from './canonical.js';
import type { Expression } from './expression.js';
import { isDeterministic } from './patterns.js';

/**
 * Expressions up to semantic equality, in insertion order, keeping the first spelling. A non-deterministic expression
 * equals nothing, so each one added is kept.
 */
export class ExpressionSet implements Iterable<Expression> {
  static readonly EMPTY = new ExpressionSet([], new Set());

  private constructor(
    readonly items: readonly Expression[],
    private readonly keys: ReadonlySet<number>,
  ) {}

  static from(...lists: readonly Iterable<Expression>[]): ExpressionSet {
    // The first list is often a set, whose keys need not be looked up again.
    const [first] = lists;
    const base = first instanceof ExpressionSet ? first : undefined;
    const items = base ? base.items.slice() : [];
    const keys = new Set(base?.keys);
    for (const list of base ? lists.slice(1) : lists) {
      for (const e of list) {
        if (isDeterministic(e)) {
          const key = expressionKey(e);
          if (keys.has(key)) continue;
          keys.add(key);
        }
        items.push(e);
      }
    }
    return new ExpressionSet(items, keys);
  }

  get size(): number {
    return this.items.length;
  }

  has(e: Expression): boolean {
    return this.keys.has(expressionKey(e));
  }

  subsetOf(other: ExpressionSet): boolean {
    return this.items.every((e) => other.has(e));
  }

  union(other: Iterable<Expression>): ExpressionSet {
    return ExpressionSet.from(this, other);
  }

  filter(test: (e: Expression) => boolean): ExpressionSet {
    const kept = this.items.filter(test);
    return kept.length === this.size ? this : ExpressionSet.from(kept);
  }

  minus(other: ExpressionSet): ExpressionSet {
    return this.filter((e) => !other.has(e));
  }

  intersect(other: ExpressionSet): ExpressionSet {
    return this.filter((e) => other.has(e));
  }

  [Symbol.iterator](): Iterator<Expression> {
    return this.items[Symbol.iterator]();
  }
}
