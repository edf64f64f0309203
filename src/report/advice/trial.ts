// What every what-if starts from: a statement, and its plan with the changes that are recommended so far.

import type { CteDeclaration } from '../../cte/decision.js';
import type { Printer } from '../../ir/function-def.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { at, sum } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import type { Statement } from '../../syntax/statement.js';
import { memoize } from '../../tree/memo.js';
import type { Run } from '../executed.js';
import { type Found, placeOf } from '../findings.js';
import type { Measurement, Planned } from '../measurement.js';
import { membershipOf } from '../membership.js';
import { effortsOf, outputSizer, SELECTIVITIES, SHARING_WEIGHT } from './effort.js';

export interface Trial {
  readonly statement: Statement;
  readonly context: Context;
  readonly printer: Printer;
  /** With the views that are read more than once. */
  readonly ctes: readonly CteDeclaration[];
  /** Some table's columns were guessed. */
  readonly isGuessed: boolean;
  replan(analyzed: LogicalPlan): Planned;
}

/** One way to write the statement, planned. */
export interface Version {
  readonly analyzed: LogicalPlan;
  readonly measurement: Measurement;
  readonly findings: readonly Found[];
}

/** A CTE in a view is declared again at each use of the view, and one edit changes them all. */
export const idsOf = (cte: CteDeclaration, { ctes }: Trial): Set<number> =>
  new Set(ctes.filter((other) => other === cte || (!cte.view && placeOf(other) === placeOf(cte))).map(({ id }) => id));

const effortsIn = memoize(({ runs }: Measurement) => SELECTIVITIES.map((equal) => effortsOf(runs, equal)));
const membersIn = memoize(({ staticPlan }: Measurement) => membershipOf(staticPlan));

/** For each of `SELECTIVITIES`, the sum of each run's work times its weight. */
function weighted(measurement: Measurement, weights: readonly number[]): number[] {
  return effortsIn(measurement).map((efforts) => sum(efforts.map((effort, index) => effort * at(weights, index))));
}

const isFor = ({ operator }: Run, ctes: ReadonlySet<number>, measurement: Measurement): boolean =>
  membersIn(measurement)
    .get(operator)
    ?.some((id) => ctes.has(id)) ?? false;

/** The work of the whole plan, or of the operators of these CTEs. */
export function effortOf(measurement: Measurement, ctes?: ReadonlySet<number>): number[] {
  return weighted(
    measurement,
    measurement.runs.map((run) => Number(!ctes || isFor(run, ctes, measurement))),
  );
}

/** About the most work that computing these CTEs once can end: all but one run of each repeated operator. */
export function repeatedEffortOf(measurement: Measurement, ctes: ReadonlySet<number>): number[] {
  const sites = [...ctes].flatMap((id) => measurement.countsOf(id).sites.filter(({ work }) => work));
  const copies = new Map(sites.flatMap(({ runs }) => runs.map((run) => [run, runs.length * ctes.size] as const)));
  // Children come first. A shuffle or sort is repeated as often as the work below it, or else as that above.
  const below = new Map<Run | undefined, number>();
  for (const run of measurement.runs) {
    const count = copies.get(run) ?? below.get(run);
    if (count) below.set(run, count).set(run.parent, Math.max(count, below.get(run.parent) ?? 0));
  }
  const most = Math.max(2, ...copies.values());
  const weights = measurement.runs.map((run) => (isFor(run, ctes, measurement) ? 1 - 1 / (below.get(run) ?? most) : 0));
  return weighted(measurement, weights);
}

/** The operators of the plan, with those that reuse replaced. Planning it takes time by these. */
export const expandedSize = (measurement: Measurement): number => membersIn(measurement).size;

/** About the least that the shuffle costs which shares these CTEs: that of the largest copy's rows. */
export function shuffleEffortOf(measurement: Measurement, ctes: ReadonlySet<number>): number[] {
  const tops = measurement.runs.filter(
    (run) => isFor(run, ctes, measurement) && !(run.parent && isFor(run.parent, ctes, measurement)),
  );
  return SELECTIVITIES.map(outputSizer).map(
    (sizeOf) => SHARING_WEIGHT * Math.max(0, ...tops.map(({ operator }) => sizeOf(operator))),
  );
}
