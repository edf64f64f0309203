// What spares a statement reading its tables whole: a cache, or for a MERGE, a condition on its target's partitions.
import type { Expression } from '../ir/expression.js';
import { planText, type TextOptions } from '../ir/expression-text.js';
import { referencesOf } from '../ir/properties.js';
import type { Table } from '../ir/table.js';
import { distinctBy, groupBy } from '../support/collections.js';
import { spanKey } from '../support/source.js';
import { listed } from '../support/text.js';
import type { Merge, Query } from '../syntax/query.js';
import { type Run, scanIn, tableName } from './executed.js';
import type { CacheResult, MergeTarget } from './result.js';

export function cachesOf(runs: readonly Run[]): CacheResult[] {
  const names = runs.flatMap(({ operator }) =>
    operator.kind === 'InMemoryTableScanExec' ? operator.relation.cached.name : [],
  );
  return Array.from(groupBy(names, String), ([name, { length }]) => ({ name, reads: length }));
}

const mergeIn = (query: Query): Merge | undefined =>
  query.kind === 'WithQuery' ? mergeIn(query.child) : query.kind === 'Merge' ? query : undefined;

function partitionSources({ partitionColumns, partitioning }: Table): readonly string[] {
  return partitioning ? [...new Set(partitioning.map(({ column }) => column.join('.')))] : partitionColumns;
}

/** Iceberg's filter on `_file` only passes on what the search has found. */
const prunes = (e: Expression): boolean =>
  e.kind !== 'IsNotNull' && [...referencesOf(e)].some(({ name }) => name !== '_file');

function unprunedText({ actions }: Merge, columns: readonly string[]): string {
  if (columns.length === 0) return 'it has no partitions, so only the statistics of its files can narrow the search';
  if (actions.some(({ when }) => when === 'notMatchedBySource'))
    return 'WHEN NOT MATCHED BY SOURCE makes it search every partition';
  return `it searches every partition. If the rows that can match lie in a known range of ${listed(columns)}, say so in ON, with constants`;
}

export function mergeTargetOf(query: Query, runs: readonly Run[], text: TextOptions): MergeTarget | undefined {
  const merge = mergeIn(query);
  if (!merge) return undefined;
  const scans = runs.flatMap(({ operator }) =>
    'span' in operator && operator.span && spanKey(operator.span) === spanKey(merge.table.span)
      ? (scanIn(operator) ?? [])
      : [],
  );
  const table = scans[0]?.table;
  const columns = table ? partitionSources(table) : [];
  // The partitions of a guessed table are not known.
  if (!table || (table.inferred && columns.length === 0)) return undefined;
  const filters = scans.flatMap(({ partitionFilters }) => partitionFilters.filter(prunes));
  const conditions = filters.map((e) =>
    e.kind === 'DynamicPruning' ? 'the source has rows' : planText(e, { ...text, showIds: false }),
  );
  const pruned = conditions.length > 0;
  return {
    table: tableName(table),
    pruned,
    message: pruned
      ? `it searches only the partitions where ${listed(distinctBy(conditions, String))}`
      : unprunedText(merge, columns),
  };
}
