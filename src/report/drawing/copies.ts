import type { Origin } from '../../ir/plan.js';
import { commonPrefix } from '../../support/collections.js';
import { spanKey } from '../../support/source.js';
import { type AnyPlan, childrenOf, originOf } from '../executed.js';
import { isAnchor, staysApart } from '../membership.js';
import type { DrawnCopy } from './drawing.js';
import type { Quotations } from './quotations.js';

/** Numbers the copies of CTEs and views in one plan. A copy is known by the chain of references that leads to it. */
export class Copies {
  readonly list: DrawnCopy[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly paths = new Map<AnyPlan, readonly number[]>();

  constructor(
    /** The index of the definition for each CTE's id. */
    private readonly definitions: ReadonlyMap<number, number>,
    private readonly quotations: Quotations,
  ) {}

  /** The copies that hold an operator, outermost first. One that is no anchor lies in those that hold all its inputs. */
  pathOf(operator: AnyPlan): readonly number[] {
    let path = this.paths.get(operator);
    if (!path) {
      path = isAnchor(operator) ? this.pathFrom(originOf(operator)) : this.inherited(operator);
      this.paths.set(operator, path);
    }
    return path;
  }

  private inherited(operator: AnyPlan): readonly number[] {
    if (staysApart(operator)) return [];
    const inputs = operator.kind === 'ReusedExchangeExec' ? [operator.replaced] : childrenOf(operator);
    return commonPrefix(inputs.map((input) => this.pathOf(input)));
  }

  private pathFrom(origin: Origin): number[] {
    const path: number[] = [];
    const seen = new Set<number>();
    for (const { cte, reference } of origin.toReversed()) {
      const definition = this.definitions.get(cte);
      // Merged subqueries leave an operator with two sites of one CTE.
      if (definition === undefined || seen.has(cte)) continue;
      seen.add(cte);
      const parent = path.at(-1);
      const key = `${parent} ${definition} ${reference && spanKey(reference)}`;
      const number = this.numbers.get(key) ?? this.list.length;
      if (number === this.list.length)
        this.list.push({ definition, parent, reference: reference && this.quotations.quote(reference) });
      this.numbers.set(key, number);
      path.push(number);
    }
    return path;
  }
}
