import { isViewId } from '../cte/views.js';
import { groupBy } from '../support/collections.js';
import { originOf, type Run, runsOf, tableName, tableOf, type Work, workOf } from './executed.js';

/** One anchor of a CTE, and each place where it runs. */
export interface Site {
  readonly runs: readonly Run[];
  readonly work: Work | undefined;
  readonly table: string | undefined;
  /** It stands in the CTE's own text or in a view, not in another CTE that this one reads. */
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

function sitesByCte(runs: readonly Run[]): Map<number, Map<number, Site>> {
  const byCte = new Map<number, Map<number, Site & { runs: Run[] }>>();
  for (const run of runs.filter(({ forBloomFilter }) => !forBloomFilter)) {
    const table = tableOf(run.operator);
    const origin = originOf(run.operator);
    const innermostCte = origin.findIndex(({ cte }) => !isViewId(cte));
    const ownDepth = innermostCte < 0 ? origin.length : innermostCte;
    for (const [depth, entry] of origin.entries()) {
      const sites = byCte.get(entry.cte) ?? new Map<number, Site & { runs: Run[] }>();
      const site = sites.get(entry.site) ?? {
        runs: [],
        work: workOf(run.operator),
        table: table && tableName(table),
        own: depth <= ownDepth,
      };
      // Merged subqueries leave one operator with the same site twice.
      if (site.runs.at(-1) !== run) site.runs.push(run);
      byCte.set(entry.cte, sites.set(entry.site, site));
    }
  }
  return byCte;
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
  const [running, replaced] = [sitesByCte(runs), sitesByCte(replacedRuns(runs))];
  return (cte) => {
    const sites = new Map(running.get(cte));
    // If all runs of a site were replaced by reuse of another CTE's exchange, its work still runs once, for both CTEs.
    for (const [id, site] of replaced.get(cte) ?? [])
      if (!sites.has(id)) sites.set(id, { ...site, runs: site.runs.slice(0, 1) });
    return summarize([...sites.values()]);
  };
}

/** What would have run in the place of each reuse. */
function replacedRuns(runs: readonly Run[]): Run[] {
  const replaced = runs.flatMap(({ operator }) =>
    'replaced' in operator && operator.replaced ? runsOf(operator.replaced) : [],
  );
  return replaced.length > 0 ? [...replaced, ...replacedRuns(replaced)] : [];
}
