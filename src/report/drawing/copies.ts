import type { Origin } from '../../ir/plan.js';
import { commonPrefix } from '../../support/collections.js';
import { spanKey } from '../../support/source.js';
import { type AnyPlan, childrenOf, originOf, type Run } from '../executed.js';
import { isAnchor, staysApart } from '../membership.js';
import type { DrawnCopy } from './drawing.js';
import type { Quotations } from './quotations.js';

/** The copies that hold an operator, outermost first. */
type Path = readonly number[];

/** Numbers the copies of CTEs and views in one plan. A copy is known by the chain of references that leads to it. */
export class Copies {
  readonly list: DrawnCopy[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly paths = new Map<AnyPlan, Path>();

  constructor(
    /** The index of the definition for each CTE's id. */
    private readonly definitions: ReadonlyMap<number, number>,
    private readonly quotations: Quotations,
  ) {}

  /** The innermost copy of each run. What a rewrite put between two operators of a copy lies in that copy too. */
  ofRuns(runs: readonly Run[]): Map<Run, number | undefined> {
    const longer = (own: Path, other: Path): Path => (commonPrefix([own, other]).length === own.length ? other : own);
    const fed = new Map<AnyPlan, Path>();
    for (const { operator } of runs) {
      const inputs = childrenOf(operator).map((input) => fed.get(input) ?? []);
      fed.set(operator, longer(this.pathOf(operator), commonPrefix(inputs)));
    }
    const paths = new Map<Run | undefined, Path>();
    for (const run of runs.toReversed()) {
      const around = commonPrefix([paths.get(run.parent) ?? [], fed.get(run.operator) ?? []]);
      paths.set(run, longer(this.pathOf(run.operator), around));
    }
    return new Map(runs.map((run) => [run, paths.get(run)?.at(-1)]));
  }

  /** An operator that is no anchor lies in the copies that hold all its inputs. */
  private pathOf(operator: AnyPlan): Path {
    let path = this.paths.get(operator);
    if (!path) {
      path = isAnchor(operator) ? this.pathFrom(originOf(operator)) : this.inherited(operator);
      this.paths.set(operator, path);
    }
    return path;
  }

  private inherited(operator: AnyPlan): Path {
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
