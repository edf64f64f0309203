import { groupBy } from '../support/collections.js';
import { originOf, type Run, runsOf, tableName, tableOf, type Work, workOf } from './executed.js';

/** One anchor of a CTE, and each place where it runs. */
export interface Site {
  readonly runs: readonly Run[];
  readonly work: Work | undefined;
  readonly table: string | undefined;
  /** It stands in the CTE's own text, not in another CTE that this one reads. */
  readonly own: boolean;
}

export interface Counts {
  /** Lower operators first. */
  readonly sites: readonly Site[];
  readonly computed: number;
  readonly reads: number;
  /** For each table, the runs of its most repeated scan. */
  readonly tables: ReadonlyMap<string, number>;
}

export const mostRuns = (sites: readonly Site[]): number =>
  sites.reduce((most, site) => Math.max(most, site.runs.length), 0);

function sitesByCte(runs: readonly Run[]): Map<number, Site[]> {
  const marks = runs.flatMap((run) => {
    const origin = run.forBloomFilter ? [] : originOf(run.operator);
    return origin.map(({ cte, site }, depth) => ({ cte, site, run, own: depth === 0 }));
  });
  const siteOf = (found: typeof marks): Site[] =>
    found.slice(0, 1).map(({ run: { operator }, own }) => {
      const table = tableOf(operator);
      // Merged subqueries leave one operator with the same site twice.
      return {
        runs: [...new Set(found.map((mark) => mark.run))],
        work: workOf(operator),
        table: table && tableName(table),
        own,
      };
    });
  return new Map(
    Array.from(
      groupBy(marks, (mark) => mark.cte),
      ([cte, found]) => [cte, [...groupBy(found, (mark) => mark.site).values()].flatMap(siteOf)],
    ),
  );
}

function summarize(sites: readonly Site[]): Counts {
  const scans = sites.filter((site) => site.table !== undefined);
  const tables = new Map(
    Array.from(
      groupBy(scans, (site) => site.table ?? ''),
      ([table, found]) => [table, mostRuns(found)],
    ),
  );
  return { sites, computed: mostRuns(sites), reads: mostRuns(scans), tables };
}

/** How often the anchors of each CTE run in a plan. */
export function countCtes(runs: readonly Run[]): (cte: number) => Counts {
  const running = sitesByCte(runs);
  // A CTE that is wholly served by the exchange of an equal one still runs, once, on behalf of both.
  let borrowed: Map<number, Site[]> | undefined;
  return (cte) => {
    const sites = running.get(cte);
    if (sites) return summarize(sites);
    borrowed ??= sitesByCte(replacedRuns(runs));
    return summarize((borrowed.get(cte) ?? []).map((site) => ({ ...site, runs: site.runs.slice(0, 1) })));
  };
}

/** What would have run in the place of each reuse. */
function replacedRuns(runs: readonly Run[]): Run[] {
  const replaced = runs.flatMap(({ operator }) => ('replaced' in operator ? runsOf(operator.replaced) : []));
  return replaced.length > 0 ? [...replaced, ...replacedRuns(replaced)] : [];
}
