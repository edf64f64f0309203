// What every what-if starts from: a statement, and its plan with the changes that are recommended so far.

import type { CteDeclaration } from '../../cte/decision.js';
import type { Printer } from '../../ir/function-def.js';
import type { LogicalPlan } from '../../ir/plan.js';
import type { Context } from '../../support/context.js';
import type { Statement } from '../../syntax/statement.js';
import { memoize } from '../../tree/memo.js';
import { type Found, placeOf } from '../findings.js';
import type { Measurement, Planned } from '../measurement.js';
import { membershipOf } from '../membership.js';
import { effortsOf, SELECTIVITIES } from './effort.js';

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
const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** For each of `SELECTIVITIES`, the work of the whole plan, or of the operators of these CTEs. */
export function effortOf(measurement: Measurement, ctes?: ReadonlySet<number>): number[] {
  const members = ctes && membersIn(measurement);
  const counts = measurement.runs.map(({ operator }) => !members || members.get(operator)?.some((id) => ctes.has(id)));
  return effortsIn(measurement).map((efforts) => sum(efforts.filter((_, index) => counts[index])));
}
