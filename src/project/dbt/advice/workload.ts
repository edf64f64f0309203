// What the statements of one model do, in a form that is small enough to keep.
import type { CteDeclaration } from '../../../cte/decision.js';
import type { Table } from '../../../ir/table.js';
import { effortsOf, outputSizer, SELECTIVITIES } from '../../../report/advice/effort.js';
import { childrenOf, isWritten, originOf, workOf } from '../../../report/executed.js';
import { hasFewRows } from '../../../report/few-rows.js';
import { isIgnored } from '../../../report/ignored.js';
import { placeAt } from '../../../report/place.js';
import { inputOf } from '../../../report/sizes.js';
import type { MeasuredQuery } from '../../../session/measure-query.js';
import { isInjected } from '../../../sources/dbt/ephemerals.js';
import { sum } from '../../../support/collections.js';

export interface Workload {
  /** For each of `SELECTIVITIES`. */
  readonly efforts: readonly number[];
  /** The table of each scan. */
  readonly scans: readonly Table[];
  /** How often it computes each view and ephemeral model, by source file. */
  readonly computes: ReadonlyMap<string, number>;
}

/** A view or an ephemeral model, planned as a table. */
export interface Build extends Workload {
  /** The most that its table is estimated to hold. */
  readonly bytes: number;
  readonly line: number;
}

const modelsIn = ({ declared }: MeasuredQuery): CteDeclaration[] =>
  declared.filter(({ name, view }) => view?.kind === 'view' || isInjected(name));

function computesIn(queries: readonly MeasuredQuery[]): Map<string, number> {
  const computes = new Map<string, number>();
  for (const query of queries) {
    const { runs, countsOf } = query.measurement;
    const running = new Set(runs);
    for (const { id, span } of modelsIn(query)) {
      // A reader that needs none of its joins or aggregates only passes through it.
      const sites = countsOf(id).sites.filter(({ work }) => work !== undefined && work !== 'scan');
      const counts = sites.map((site) => site.runs.filter((run) => running.has(run)).length);
      const { file } = placeAt(span);
      computes.set(file, (computes.get(file) ?? 0) + counts.reduce((most, count) => Math.max(most, count), 0));
    }
  }
  return computes;
}

export function workloadOf(queries: readonly MeasuredQuery[]): Workload {
  const plans = queries.map(({ measurement }) => measurement.runs);
  return {
    efforts: SELECTIVITIES.map((equal) => sum(plans.flatMap((runs) => effortsOf(runs, equal)))),
    scans: plans.flat().flatMap(({ operator, forBloomFilter }) => (!forBloomFilter && inputOf(operator)) || []),
    computes: computesIn(queries),
  };
}

/** Whether its own SQL joins, aggregates or the like, on more than a few rows. */
function worksHard(query: MeasuredQuery): boolean {
  const others = new Set(modelsIn(query).map(({ id }) => id));
  return query.measurement.runs.some(
    ({ operator, forBloomFilter }) =>
      !forBloomFilter &&
      workOf(operator) !== undefined &&
      isWritten(operator) &&
      !originOf(operator).some(({ cte }) => others.has(cte)) &&
      childrenOf(operator).some((input) => !hasFewRows(input, query.settings)),
  );
}

/** Undefined for a model that only passes rows on, or whose author accepts that it is computed again. */
export function buildOf(query: MeasuredQuery): Build | undefined {
  const { statement, measurement } = query;
  if (!worksHard(query) || isIgnored('recomputed', statement)) return undefined;
  const bytes = Math.max(...SELECTIVITIES.map((equal) => outputSizer(equal)(measurement.staticPlan)));
  return { ...workloadOf([query]), bytes, line: placeAt(statement).line };
}
