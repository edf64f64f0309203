import type { CteResult, TableResult } from './result.js';

/** A table of unknown size is taken to be large, as the planner takes it. */
export const UNKNOWN_BYTES = 2 ** 40;

/** The scans of each table that repeat another on a CTE's behalf, with the table's size where that is known. */
function rereadsOf(cte: CteResult, tables: readonly TableResult[]): { scans: number; bytes?: number }[] {
  return Object.entries(cte.tables ?? {}).flatMap(([table, runs]) => {
    const bytes = tables.find(({ name }) => name === table)?.bytes;
    return runs > 1 ? [{ scans: runs - 1, ...(bytes !== undefined && { bytes: Number(bytes) }) }] : [];
  });
}

/** Orders CTEs by the bytes that they read again, then by how often they are computed. Ties keep their order. */
export function costliestFirst(tables: readonly TableResult[]): (a: CteResult, b: CteResult) => number {
  const rereads = (cte: CteResult): number =>
    rereadsOf(cte, tables).reduce((sum, { scans, bytes = UNKNOWN_BYTES }) => sum + scans * bytes, 0);
  const runs = (cte: CteResult): number => cte.computed ?? Number(cte.copies);
  return (a, b) => rereads(b) - rereads(a) || runs(b) - runs(a) || b.references - a.references;
}
