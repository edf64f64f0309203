// How much data a piece of a plan works on, from the sizes of the tables that feed it.
import type { Table } from '../ir/table.js';
import { BROADCAST_THRESHOLD } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import type { Counts } from './counts.js';
import { type AnyPlan, feedersOf, tableOf } from './executed.js';
import { totalSize } from './ranking.js';
import type { FindingSize } from './result.js';

/** The most that counts as small: the broadcast threshold, or its default where broadcasts are off. */
export function smallBytes(settings: Settings): number {
  const threshold = Number(settings.get(BROADCAST_THRESHOLD));
  return threshold > 0 ? threshold : 10 * 2 ** 20;
}

/** The table of each scan that feeds an operator. */
export function inputsOf(operator: AnyPlan): Table[] {
  return feedersOf(operator).flatMap((feeder) => tableOf(feeder) ?? []);
}

/** The size of one pass over each of these tables, before any pruning. */
export function sizeOfTables(tables: readonly Table[]): FindingSize {
  return totalSize(
    tables.map(({ sizeInBytes }) => ({
      operators: 1,
      ...(sizeInBytes !== undefined && { bytes: Number(sizeInBytes) }),
    })),
  );
}

/** Whether all the rows that reach an operator are known to be few. */
export function isSmall(operator: AnyPlan, settings: Settings): boolean {
  const tables = inputsOf(operator);
  return tables.length === 0 || (sizeOfTables(tables).bytes ?? Infinity) <= smallBytes(settings);
}

/** The work of a CTE or view that is done again: its further scans, and the further runs of all its operators. */
export function repeatedSize({ sites }: Counts): FindingSize {
  const repeated = sites.filter(({ runs, work }) => runs.length > 1 && work !== undefined);
  const rereads = repeated.flatMap(({ runs }) => runs.slice(1).flatMap(({ operator }) => tableOf(operator) ?? []));
  const operators = repeated.reduce((sum, { runs }) => sum + runs.length - 1, 0);
  return {
    ...sizeOfTables(rereads),
    ...(rereads.length > 0 && { extraScans: rereads.length }),
    ...(operators > 0 && { operators }),
  };
}
