// What a dbt model's statements do, in a form that is small enough to keep for a whole project.
import type { CteDeclaration } from '../../cte/decision.js';
import { isInjected } from '../../sources/dbt/ephemerals.js';
import { groupBy, sum } from '../../support/collections.js';
import { tableName } from '../executed.js';
import type { Measurement } from '../measurement.js';
import { placeAt } from '../place.js';
import type { Workload } from '../result.js';
import { inputOf } from '../sizes.js';
import { SELECTIVITIES } from './effort.js';
import { effortOf } from './trial.js';

/** Of a statement's CTEs and views, those that are other models. */
export const modelsAmong = (declared: readonly CteDeclaration[]): CteDeclaration[] =>
  declared.filter(({ name, view }) => view?.kind === 'view' || isInjected(name));

export function workloadOf(measurement: Measurement, declared: readonly CteDeclaration[]): Workload {
  const { runs, countsOf } = measurement;
  const running = new Set(runs);
  // A reader that needs none of its joins or aggregates only passes through it.
  const computedOf = ({ id }: CteDeclaration): number =>
    countsOf(id)
      .sites.filter(({ work }) => work !== undefined && work !== 'scan')
      .reduce((most, site) => Math.max(most, site.runs.filter((run) => running.has(run)).length), 0);
  const parts = [...groupBy(modelsAmong(declared), ({ span }) => placeAt(span).file)].flatMap(([file, uses]) => {
    const computed = sum(uses.map(computedOf));
    return computed > 0 ? { file, computed, efforts: effortOf(measurement, new Set(uses.map(({ id }) => id))) } : [];
  });
  const tables = runs.flatMap(({ operator, forBloomFilter }) => (!forBloomFilter && inputOf(operator)) || []);
  const scans = tables.map((table) => ({
    table: tableName(table),
    ...(table.sizeInBytes !== undefined && { bytes: Number(table.sizeInBytes) }),
  }));
  return { efforts: effortOf(measurement), scans, parts };
}

export const totalEfforts = (all: readonly Pick<Workload, 'efforts'>[]): number[] =>
  SELECTIVITIES.map((_, index) => sum(all.map(({ efforts }) => efforts[index] ?? 0)));

export function combined(all: readonly Workload[]): Workload {
  return {
    efforts: totalEfforts(all),
    scans: all.flatMap(({ scans }) => scans),
    parts: all.flatMap(({ parts }) => parts),
  };
}
