import type { CteResult, TableResult } from './result.js';

/** A table of unknown size is taken to be large, as the planner takes it. */
const UNKNOWN_BYTES = 2 ** 40;

/** Orders CTEs by the bytes that they read again, then by how often they are computed. Ties keep their order. */
export function costliestFirst(tables: readonly TableResult[]): (a: CteResult, b: CteResult) => number {
  const sizes = new Map(tables.map(({ name, bytes }) => [name, Number(bytes ?? UNKNOWN_BYTES)]));
  const rereads = (cte: CteResult): number =>
    Object.entries(cte.tables ?? {}).reduce((sum, [table, runs]) => sum + (runs - 1) * (sizes.get(table) ?? 0), 0);
  const runs = (cte: CteResult): number => cte.computed ?? Number(cte.copies);
  return (a, b) => rereads(b) - rereads(a) || runs(b) - runs(a) || b.references - a.references;
}
