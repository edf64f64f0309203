import type { CteDecision } from '../cte/decision.js';
import type { SparkFailure } from '../cte/spark-failure.js';
import type { PhysicalPlan } from '../physical/operator.js';
import { type Counts, countCtes } from './counts.js';
import { type Run, runsOf } from './executed.js';

/** What planning a statement yields, as far as the report needs it. */
export interface Planned {
  readonly decisions: ReadonlyMap<number, CteDecision>;
  /** The CTEs over which Spark's own optimizer would fail. */
  readonly sparkFailures: ReadonlyMap<number, SparkFailure>;
  /** With reuse, which the initial adaptive plan does not show. */
  readonly staticPlan: PhysicalPlan;
}

export interface Measurement extends Planned {
  readonly runs: readonly Run[];
  countsOf(cte: number): Counts;
}

export function measure(planned: Planned): Measurement {
  const runs = runsOf(planned.staticPlan);
  return { ...planned, runs, countsOf: countCtes(runs) };
}
