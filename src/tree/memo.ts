/** A subclass of this adds its private fields to `node`, and not to a new object. */
class Onto {
  constructor(node: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how an existing object gets a private field.
    return node;
  }
}

type Property = (node: object) => unknown;

/** The value of one property of a node, and the rest of them. */
interface Entry {
  readonly property: Property;
  readonly value: unknown;
  next: Entry | undefined;
}

/** All properties share one field. With a field each, every order of asking would make a hidden class of its own. */
class Cached extends Onto {
  readonly #first: Entry;

  private constructor(node: object, first: Entry) {
    super(node);
    this.#first = first;
  }

  static reader(property: Property): Property {
    return (node) => {
      if (#first in node)
        for (let entry: Entry | undefined = node.#first; entry !== undefined; entry = entry.next)
          if (entry.property === property) return entry.value;
      const value = property(node);
      // The first stays first, since it is the one that is asked for most: the patterns in the node.
      if (#first in node) {
        const first = node.#first;
        first.next = { property, value, next: first.next };
      } else new Cached(node, { property, value, next: undefined });
      return value;
    };
  }
}

/**
 * Caches a property of an immutable node. `compute` must depend on the node alone, since the node may outlive its
 * statement. The value is kept in a private field of the node, which no spread copies and no comparison sees. A WeakMap
 * would do the same, but makes a run of many statements a tenth slower, as it fills with the entries of dead nodes.
 */
export function memoize<N extends object, T>(compute: (node: N) => T): (node: N) => T;
export function memoize(compute: Property): Property {
  return Cached.reader(compute);
}
