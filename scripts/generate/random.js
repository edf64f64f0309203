import { createHash } from 'node:crypto';

/** Repeatable random choices. */
export class Random {
  #state;

  /** @param {string} seed */
  constructor(seed) {
    this.#state = createHash('sha256').update(seed).digest().readBigUInt64BE();
  }

  /** A number from 0 up to 1, from the high bits of a 64-bit linear congruential sequence. */
  next() {
    this.#state = BigInt.asUintN(64, this.#state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.#state >> 32n) / 2 ** 32;
  }

  chance(probability) {
    return this.next() < probability;
  }

  /** Both ends are included. */
  between(low, high) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** Picks from `[weight, item]` pairs. */
  weighted(pairs) {
    let rest = this.next() * pairs.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, item] of pairs) {
      rest -= weight;
      if (rest < 0) return item;
    }
    throw new Error('No choice has any weight.');
  }

  /** Up to `count` different items. */
  sample(items, count) {
    const rest = [...items];
    return Array.from(
      { length: Math.min(count, rest.length) },
      () => rest.splice(this.between(0, rest.length - 1), 1)[0],
    );
  }

  /** Calls `make` between `low` and `high` times. */
  several(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /** `text` with the given probability, and otherwise nothing. */
  maybe(probability, text) {
    return this.chance(probability) ? text : '';
  }
}
