// What the checks look at, and the questions that several of them ask.
import type { CteDeclaration } from '../../cte/decision.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { groupBy } from '../../support/collections.js';
import type { Profile } from '../../support/releases/profile.js';
import type { Settings } from '../../support/settings/setting.js';
import type { Span } from '../../support/source.js';
import { callKey, outermost, type TrackedCall, trackedCalls } from '../calls.js';
import { belongsTo } from '../copies.js';
import { feedersOf, type Run } from '../executed.js';
import type { Measurement } from '../measurement.js';

/** The CTEs of a statement, and a plan for it. */
export interface Scene {
  readonly spark: Profile;
  readonly settings: Settings;
  readonly statement: Span;
  readonly ctes: readonly CteDeclaration[];
  readonly analyzed: LogicalPlan;
  readonly measurement: Measurement;
  readonly evaluations: ReadonlyMap<string, readonly Run[]>;
  /** Every CTE's body, so that a walk over one can leave out the others. */
  readonly bodies: ReadonlySet<LogicalPlan>;
}

export const isOtherBody =
  (body: LogicalPlan, scene: Scene) =>
  (node: LogicalPlan): boolean =>
    node !== body && scene.bodies.has(node);

export function isFedBy(run: Run, ctes: readonly CteDeclaration[]): boolean {
  return feedersOf(run.operator).some((operator) => ctes.some(({ id }) => belongsTo(operator, id)));
}

/**
 * For each random call or UDF written in a CTE, how many separate streams of rows evaluate it. `ctes` has several
 * entries for a CTE in a view that is read more than once.
 */
export function callRuns(ctes: readonly CteDeclaration[], scene: Scene): { call: TrackedCall; runs: number }[] {
  const calls = ctes
    .flatMap((cte) => cte.bodies)
    .flatMap((body) => [...trackedCalls(body, isOtherBody(body, scene)).entries()]);
  return [...groupBy(calls, ([position]) => position).values()].flatMap((same) => {
    const found = new Set(same.flatMap(([, call]) => scene.evaluations.get(callKey(call)) ?? []));
    const ours = [...found].filter((run) => isFedBy(run, ctes));
    return same.slice(0, 1).map(([, call]) => ({ call, runs: outermost(ours).length }));
  });
}
