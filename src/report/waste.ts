// Which of the repeated work of a CTE or view is worth avoiding, and how much that is.
import { partition } from '../support/collections.js';
import type { Settings } from '../support/settings/setting.js';
import type { Counts, Site } from './counts.js';
import { rereading } from './disjoint.js';
import { type AnyPlan, childrenOf } from './executed.js';
import { hasFewRows } from './few-rows.js';
import { largestFirst } from './ranking.js';
import type { FindingSize } from './result.js';
import { inputOf, inputsOf, isSmall, sizeOfTables, smallBytes, weightOf } from './sizes.js';

export interface Waste {
  /** The joins, aggregates and so on that are worth running once. */
  readonly sites: ReadonlySet<Site>;
  readonly size: FindingSize;
}

/** Whether several runs of an operator work on more than a few rows. */
export function isHeavy({ runs }: Site, settings: Settings): boolean {
  return runs.filter(({ operator }) => childrenOf(operator).some((input) => !hasFewRows(input, settings))).length > 1;
}

/** One join, and besides only aggregates in its stage, which take its rows as they come. */
function isLoneJoin(sites: readonly Site[]): boolean {
  const [joins, others] = partition(sites, ({ work }) => work === 'join');
  const [join] = joins;
  if (!join || joins.length > 1) return false;
  const isInStage = (operator: AnyPlan): boolean =>
    join.runs.some((run) => run.operator === operator) ||
    (operator.kind !== 'ShuffleExchangeExec' && childrenOf(operator).some(isInStage));
  return others.every(({ work, runs }) => work === 'aggregate' && runs.every(({ operator }) => isInStage(operator)));
}

/** Undefined where all that is done again is done on small inputs, or on different partitions. */
export function wasteOf({ sites }: Counts, settings: Settings): Waste | undefined {
  const repeated = sites.filter(({ runs, work }) => runs.length > 1 && work !== undefined);
  const scans = repeated.filter(({ work }) => work === 'scan').map(({ runs }) => runs.map(({ operator }) => operator));
  const again = scans.map(rereading);
  const rereads = again.flat().flatMap((scan) => inputOf(scan) ?? []);
  const readsMuchAgain = rereads.some((table) => weightOf(table) > smallBytes(settings));
  if (!readsMuchAgain && again.some((scansAgain) => scansAgain.length === 0)) return undefined;
  const operators = repeated.reduce((sum, { runs }) => sum + runs.length - 1, 0);
  if (readsMuchAgain) {
    const fed = repeated.filter(({ runs }) => runs.some(({ operator }) => !isSmall(operator, settings)));
    return { sites: new Set(fed), size: { ...sizeOfTables(rereads), extraScans: rereads.length, operators } };
  }
  // The scans are shared, but what is made of their rows is not.
  const heavy = repeated.filter((site) => isHeavy(site, settings));
  const [largest] = heavy
    .map(({ runs }) => sizeOfTables(runs.slice(1).flatMap(({ operator }) => inputsOf(operator))))
    .sort(largestFirst);
  // Sharing one join over shared shuffles trades a merge for a shuffle, which is worth weighing only with sizes.
  if (isLoneJoin(heavy) && largest?.bytes === undefined && largest?.leastBytes === undefined) return undefined;
  return largest && { sites: new Set(heavy), size: { ...largest, operators } };
}
