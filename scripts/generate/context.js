/** What the parts of one statement share. */
export class Context {
  #counts = new Map();
  #budget;

  /** The CTEs that can be referred to here, as `{ name, columns, uses }`. */
  ctes = [];

  /** Every CTE and view so far, as `{ name, sql, option }`. */
  definitions = [];

  /** The functions that the file declares, as `{ type, form }`. */
  functions = [];

  /** Whether any part so far is not deterministic. */
  isRandom = false;

  /**
   * @param {import('./random.js').Random} random
   * @param {number} budget how many joins, subqueries and other large parts the statement may have
   * @param {Function} makeQuery makes a nested query
   */
  constructor(random, budget, makeQuery) {
    this.random = random;
    this.#budget = budget;
    this.query = (request) => makeQuery(this, request);
  }

  /** A name that the statement has not used yet. */
  fresh(prefix) {
    this.#counts.set(prefix, (this.#counts.get(prefix) ?? 0) + 1);
    return prefix + this.#counts.get(prefix);
  }

  /** Picks from choices that are not deterministic. */
  pickRandom(choices) {
    this.isRandom = true;
    return this.random.pick(choices);
  }

  /** Decides whether to add a large part, and pays for it. */
  affords(probability) {
    const granted = this.#budget > 0 && this.random.chance(probability);
    if (granted) this.#budget--;
    return granted;
  }

  /** Runs `make` with a share of the budget, so that early parts leave some for later ones. */
  sparingly(make) {
    const kept = Math.ceil(this.#budget * 0.6);
    this.#budget -= kept;
    const result = make();
    this.#budget += kept;
    return result;
  }
}

/** SQL in parentheses, on lines of its own unless it is short. */
export function parenthesized(sql) {
  return sql.length < 100 ? `(${sql.replace(/\n */g, ' ')})` : `(\n${sql.replace(/^/gm, '  ')}\n)`;
}
