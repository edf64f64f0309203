import { groupBy } from '../support/collections.js';
import { listed } from '../support/text.js';
import { type AnyPlan, type Run, scanIn, tableName, tableOf } from './executed.js';
import type { Measurement } from './measurement.js';
import { leafPaths, runtimeFiltersIn } from './traits.js';

/** Something good that one plan of a statement may have and another lack. */
export interface Quality {
  readonly text: string;
  /** Losing it changes the `result`, is `grave` if it can cost more than any number of recomputations, or is `minor`. */
  readonly weight: 'result' | 'grave' | 'minor';
}

export const shortName = (table: string): string => (table.includes('/') ? table : (table.split('.').at(-1) ?? table));

export function countOf({ runs }: Measurement, kind: AnyPlan['kind']): number {
  return runs.filter((run) => run.operator.kind === kind).length;
}

export function scanCount({ runs }: Measurement): number {
  return runs.filter((run) => scanIn(run.operator)).length;
}

function scansByTable({ runs }: Measurement): Map<string, Run[]> {
  const scans = runs.filter((run) => !run.forBloomFilter && tableOf(run.operator));
  return groupBy(scans, ({ operator }) => {
    const table = tableOf(operator);
    return table ? tableName(table) : '';
  });
}

const hasStaticPruning = (operator: AnyPlan): boolean =>
  scanIn(operator)?.partitionFilters.some((e) => e.kind !== 'DynamicPruning' && e.kind !== 'IsNotNull') ?? false;
const hasDynamicPruning = (operator: AnyPlan): boolean =>
  scanIn(operator) !== undefined && runtimeFiltersIn(operator).length > 0;

/** The nested fields that any scan of a table reads. */
function fieldsRead(scans: readonly Run[]): Set<string> {
  const columns = scans.flatMap(({ operator }) => ('output' in operator ? operator.output : []));
  return new Set(columns.flatMap(({ name, type }) => leafPaths(name, type).filter((path) => path !== name)));
}

/** Pruning is grave only where every scan has it, since one scan of the whole table costs what the others saved. */
function scanQualities(table: string, scans: readonly Run[], others: readonly Run[]): Quality[] {
  const pruning = (text: string, test: (operator: AnyPlan) => boolean): Quality[] => {
    const [ours, theirs] = [scans.map((run) => test(run.operator)), others.map((run) => test(run.operator))];
    const isGrave = !ours.includes(false) && theirs.includes(false);
    return isGrave || (ours.includes(true) && !theirs.includes(true) && theirs.length > 0)
      ? [{ text: `${text} of ${shortName(table)}`, weight: isGrave ? 'grave' : 'minor' }]
      : [];
  };
  const [ours, theirs] = [fieldsRead(scans), fieldsRead(others)];
  const parents = new Set([...ours].map((path) => path.split('.')[0]));
  const spared = [...theirs].filter((path) => !ours.has(path) && parents.has(path.split('.')[0]));
  const structs: Quality = { text: `struct pruning of ${shortName(table)} (${listed(spared, 3)})`, weight: 'minor' };
  return [
    ...pruning('dynamic partition pruning', hasDynamicPruning),
    ...pruning('partition pruning', hasStaticPruning),
    ...(spared.length > 0 ? [structs] : []),
  ];
}

function hasGlobalSortOnTop(operator: AnyPlan): boolean {
  if (operator.kind === 'TakeOrderedAndProjectExec' || (operator.kind === 'SortExec' && operator.global)) return true;
  const keepsOrder = ['ProjectExec', 'FilterExec', 'CollectLimitExec', 'BatchEvalPythonExec', 'GenerateExec'].includes(
    operator.kind,
  );
  return keepsOrder && 'child' in operator && hasGlobalSortOnTop(operator.child);
}

const limitedLoops = ({ runs }: Measurement): number =>
  runs.filter(({ operator }) => operator.kind === 'UnionLoopExec' && operator.loop.limit !== undefined).length;

/** What `plan` has and `other` lacks. */
export function advantages(plan: Measurement, other: Measurement): Quality[] {
  const others = scansByTable(other);
  const sortMerges = (measurement: Measurement): number => countOf(measurement, 'SortMergeJoinExec');
  return [
    ...[...scansByTable(plan)].flatMap(([table, scans]) => scanQualities(table, scans, others.get(table) ?? [])),
    ...(hasGlobalSortOnTop(plan.staticPlan) && !hasGlobalSortOnTop(other.staticPlan)
      ? [{ text: 'the ordering of the result', weight: 'result' as const }]
      : []),
    ...(limitedLoops(plan) > 0 && limitedLoops(other) === 0
      ? [{ text: 'the LIMIT that ends the recursion', weight: 'result' as const }]
      : []),
    ...(countOf(plan, 'BroadcastHashJoinExec') > countOf(other, 'BroadcastHashJoinExec') &&
    sortMerges(plan) < sortMerges(other)
      ? [{ text: 'a broadcast join', weight: 'minor' as const }]
      : []),
  ];
}
