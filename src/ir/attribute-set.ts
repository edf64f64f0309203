import type { Attribute } from './expression.js';

/** Attributes by id, in insertion order, because that order is printed. */
export class AttributeSet implements Iterable<Attribute> {
  static readonly EMPTY = new AttributeSet(new Map());

  private constructor(private readonly byId: ReadonlyMap<number, Attribute>) {}

  static from(...lists: readonly (readonly Attribute[] | AttributeSet)[]): AttributeSet {
    const byId = new Map<number, Attribute>();
    const add = (attribute: Attribute): void => {
      if (!byId.has(attribute.id)) byId.set(attribute.id, attribute);
    };
    // This is the commonest allocation of all, and an iterator would triple it.
    lists.forEach((list) => {
      (list instanceof AttributeSet ? list.byId : list).forEach(add);
    });
    return new AttributeSet(byId);
  }

  get size(): number {
    return this.byId.size;
  }

  has(column: { readonly id: number }): boolean {
    return this.byId.has(column.id);
  }

  get(id: number): Attribute | undefined {
    return this.byId.get(id);
  }

  subsetOf(other: AttributeSet): boolean {
    if (this.byId.size > other.byId.size) return false;
    for (const id of this.byId.keys()) if (!other.byId.has(id)) return false;
    return true;
  }

  intersects(other: AttributeSet): boolean {
    if (this.byId.size > other.byId.size) return other.intersects(this);
    for (const id of this.byId.keys()) if (other.byId.has(id)) return true;
    return false;
  }

  union(other: readonly Attribute[] | AttributeSet): AttributeSet {
    return AttributeSet.from(this, other);
  }

  filter(test: (attribute: Attribute) => boolean): AttributeSet {
    return AttributeSet.from([...this].filter(test));
  }

  minus(other: AttributeSet): AttributeSet {
    return this.filter((attribute) => !other.has(attribute));
  }

  intersect(other: AttributeSet): AttributeSet {
    return this.filter((attribute) => other.has(attribute));
  }

  /** By name, then id: the order in which Spark lists a set as columns. */
  sorted(): Attribute[] {
    return [...this].sort((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : a.id - b.id));
  }

  [Symbol.iterator](): Iterator<Attribute> {
    return this.byId.values();
  }
}
