// A view or an ephemeral model, planned as a table.
import { outputSizer, SELECTIVITIES } from '../../../report/advice/effort.js';
import { modelsAmong, workloadOf } from '../../../report/advice/workload.js';
import { childrenOf, isWritten, originOf, workOf } from '../../../report/executed.js';
import { hasFewRows } from '../../../report/few-rows.js';
import { isIgnored } from '../../../report/ignored.js';
import { placeAt } from '../../../report/place.js';
import type { Workload } from '../../../report/result.js';
import type { MeasuredQuery } from '../../../session/measure-query.js';

export interface Build extends Workload {
  /** The most that its table is estimated to hold. */
  readonly bytes: number;
  readonly line: number;
}

/** Whether its own SQL joins, aggregates or the like, on more than a few rows. */
function worksHard({ measurement, declared, settings }: MeasuredQuery): boolean {
  const others = new Set(modelsAmong(declared).map(({ id }) => id));
  return measurement.runs.some(
    ({ operator, forBloomFilter }) =>
      !forBloomFilter &&
      workOf(operator) !== undefined &&
      isWritten(operator) &&
      !originOf(operator).some(({ cte }) => others.has(cte)) &&
      childrenOf(operator).some((input) => !hasFewRows(input, settings)),
  );
}

/** Undefined for a model that only passes rows on, or whose author accepts that it is computed again. */
export function buildOf(query: MeasuredQuery): Build | undefined {
  const { statement, measurement, declared } = query;
  if (!worksHard(query) || isIgnored('recomputed', statement)) return undefined;
  const bytes = Math.max(...SELECTIVITIES.map((equal) => outputSizer(equal)(measurement.staticPlan)));
  return { ...workloadOf(measurement, declared), bytes, line: placeAt(statement).line };
}
