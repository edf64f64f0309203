import { SqlError } from '../../support/errors.js';

/** The most characters, bytes or elements in one folded value. */
const MAX_SIZE = 1_000_000;
/** The most work for one constant: nodes visited, plus the sizes of the values built on the way. */
const MAX_WORK = 10_000_000;

/** Folding would cost too much, or is not implemented. The expression is valid, so it can stay in the plan unfolded. */
export class EvaluationLimit extends SqlError {
  constructor(reason: string) {
    super('FOLDING_LIMIT', `A constant expression is left uncomputed: ${reason}.`);
  }
}

/** To be called before building a value of `size` characters, bytes or elements. */
export function guardSize(size: number | bigint): void {
  if (size > MAX_SIZE) throw new EvaluationLimit(`it builds a value of size ${size}, and the limit is ${MAX_SIZE}`);
}

export class Budget {
  private spent = 0;

  spend(work: number): void {
    this.spent += work;
    if (this.spent > MAX_WORK) throw new EvaluationLimit(`it takes over ${MAX_WORK} steps`);
  }
}
