import { groupBy } from '../support/collections.js';
import { listed, times } from '../support/text.js';
import { type Counts, mostRuns, type Site } from './counts.js';
import { shortName } from './plan-qualities.js';
import type { OperatorRuns } from './result.js';

/** The kinds of costly work that run more than once, each with its highest count. */
export function repeatedWork(
  { sites }: Pick<Counts, 'sites'>,
  only: (site: Site) => boolean = () => true,
): OperatorRuns[] {
  const repeated = sites.filter((site) => site.runs.length > 1 && site.work !== undefined && only(site));
  return Array.from(
    groupBy(repeated, (site) => (site.table ? `scan of ${shortName(site.table)}` : (site.work ?? ''))),
    ([operator, found]) => ({
      operator,
      runs: mostRuns(found),
    }),
  );
}

export function runsText(work: readonly OperatorRuns[]): string {
  const clauses = Array.from(
    groupBy(work, ({ runs }) => runs),
    ([runs, alike]) => {
      return `its ${listed(alike.map(({ operator }) => operator))} ${alike.length > 1 ? 'run' : 'runs'} ${times(runs)}`;
    },
  );
  return clauses.join(', and ');
}
