// How much data a piece of a plan works on, from the sizes of the tables that feed it.
import { conjuncts } from '../ir/build.js';
import type { Expression } from '../ir/expression.js';
import type { LogicalPlan } from '../ir/plan.js';
import type { Table } from '../ir/table.js';
import { isPhysical } from '../physical/operator.js';
import { BROADCAST_THRESHOLD } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import { memoize } from '../tree/memo.js';
import { type AnyPlan, childrenOf, scanIn, tableOf } from './executed.js';
import { namesReferenceData } from './names.js';
import { totalSize } from './ranking.js';
import type { FindingSize } from './result.js';

/** The most that counts as small: the broadcast threshold, or its default where broadcasts are off. */
export function smallBytes(settings: Settings): number {
  const threshold = Number(settings.get(BROADCAST_THRESHOLD));
  return threshold > 0 ? threshold : 10 * 2 ** 20;
}

const relationIn = (plan: LogicalPlan | undefined): LogicalPlan | undefined =>
  plan?.kind === 'Project' || plan?.kind === 'Filter' ? relationIn(plan.child) : plan;

/** The table that a scan reads. If its files are known, its size is that of those which the scan keeps. */
export function inputOf(operator: AnyPlan): Table | undefined {
  const table = tableOf(operator);
  const relation = table && relationIn(isPhysical(operator) ? operator.logical : operator);
  const kept = relation?.kind === 'Relation' ? relation.tags?.kept : undefined;
  return table && kept ? { ...table, sizeInBytes: kept.sizeInBytes } : table;
}

/** The operators that give this one its rows, looking through reuse and the stored source of a MERGE. */
export function sourcesOf(operator: AnyPlan): readonly AnyPlan[] {
  if (operator.kind === 'ReusedExchangeExec') return [operator.replaced];
  return operator.kind === 'StoredSourceExec' ? [operator.storedBy] : childrenOf(operator);
}

/** The table of each scan that feeds an operator. */
export function inputsOf(operator: AnyPlan): Table[] {
  const feeders = new Set([operator]);
  for (const feeder of feeders) for (const source of sourcesOf(feeder)) feeders.add(source);
  return [...feeders].flatMap((feeder) => inputOf(feeder) ?? []);
}

/** The size of one pass over each of these tables. */
export function sizeOfTables(tables: readonly Table[]): FindingSize {
  return totalSize(
    tables.map(({ sizeInBytes }) => ({
      operators: 1,
      ...(sizeInBytes !== undefined && { bytes: Number(sizeInBytes) }),
    })),
  );
}

/** What a table counts for in telling small from large. With no size, only reference data is taken to be small. */
export function weightOf(table: Table): number {
  return Number(table.sizeInBytes ?? (namesReferenceData(table) ? 0 : Infinity));
}

const bytesBelow = memoize((operator: AnyPlan): number => {
  const table = inputOf(operator);
  if (table) return weightOf(table);
  return sourcesOf(operator).reduce((sum, source) => sum + bytesBelow(source), 0);
});

/** Whether the tables that feed an operator are small. */
export const isSmall = (operator: AnyPlan, settings: Settings): boolean => bytesBelow(operator) <= smallBytes(settings);

const KEEPS_ROWS = /^(\w+Exchange|Project|ColumnarToRow|Sort|Coalesce|Union|Window|InMemoryTableScan)Exec$/;

/** The scans all of whose rows reach an operator. What a filter, join or aggregate leaves of a table is not known. */
export function wholeScans(operator: AnyPlan): AnyPlan[] {
  const scan = scanIn(operator);
  if (scan) return scan.partitionFilters.every(isImplied) ? [operator] : [];
  if (operator.kind === 'ReusedExchangeExec') return wholeScans(operator.replaced);
  const keepsRows =
    operator.kind === 'FilterExec' ? conjuncts(operator.condition).every(isImplied) : KEEPS_ROWS.test(operator.kind);
  return keepsRows ? childrenOf(operator).flatMap(wholeScans) : [];
}

const isImplied = (e: Expression): boolean => e.kind === 'IsNotNull' && e.tags?.inferred === true;
