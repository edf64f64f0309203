// What several models do together, before and after some of them are materialized otherwise.
import type { DbtNode } from '../../sources/dbt/manifest.js';
import { sum } from '../../support/collections.js';
import { changesBetween } from '../changes.js';
import { type Counts, type Facts, type Golden, ruleOf } from '../format.js';
import type { PlacedChange } from '../outcome.js';
import type { Snapshot } from '../snapshot.js';

export interface Part {
  readonly node: DbtNode;
  readonly wasBuiltAs: string | undefined;
  /** Another model reads it. */
  readonly isRead: boolean;
  readonly before: Golden | undefined;
  /** Absent when it is not checked. */
  readonly after: readonly Snapshot[] | undefined;
}

const KEYED_JOINS = ['BroadcastHashJoin', 'ShuffledHashJoin', 'SortMergeJoin'];
/** These say where work is repeated, which moves with it. Whether more is repeated shows in the scans. */
const MOVING_FINDINGS = ['recomputed', 'repeated-work'];

const isStored = (materialized: string | undefined): boolean => materialized !== 'view' && materialized !== 'ephemeral';
const without = (counts: Counts, keys: readonly string[]): Counts =>
  new Map([...counts].filter(([key]) => !keys.includes(key)));
const keyedJoins = (statements: readonly Facts[]): number =>
  sum(statements.flatMap(({ operators }) => KEYED_JOINS.map((join) => operators.get(join) ?? 0)));

/** A table that is not built yet is taken to be as large as what it is made from. */
function sizesIn(parts: readonly Part[]): Counts {
  const sizes = new Map(parts.flatMap(({ after = [] }) => after.flatMap((statement) => [...statement.sizes])));
  for (const { node, after } of parts) {
    const inputs = after?.flatMap(({ scans }) => [...scans.keys()]);
    const bytes = inputs ? sum(inputs.map((table) => sizes.get(table) ?? Infinity)) : Infinity;
    if (!sizes.has(node.id) && bytes < Infinity) sizes.set(node.id, bytes);
  }
  return sizes;
}

/** Without `hasReaders`, a model's own plan is all there is to compare. */
export function pooledChanges(parts: readonly Part[], hasReaders: boolean): Omit<PlacedChange, 'line'>[] {
  // A view's work shows in its readers. One that no model reads stands for those outside the project.
  const counts = (materialized: string | undefined, { isRead }: Part): boolean =>
    isStored(materialized) || !isRead || !hasReaders;
  const compared = parts.filter((part) => part.after || !isStored(part.node.materialized));
  const olds = compared.flatMap((part) => (counts(part.wasBuiltAs, part) && part.before?.statements) || []);
  const news = compared.flatMap((part) => (counts(part.node.materialized, part) && part.after) || []);
  const shifted = parts.filter(({ node, wasBuiltAs }) => node.materialized !== wasBuiltAs);
  const own = shifted.map(({ node }) => node.id);

  // Stored rows have lost their partitioning, and their size is unknown until they are built. That is the table's price.
  const isNowStored = shifted.some(({ node, wasBuiltAs }) => isStored(node.materialized) && !isStored(wasBuiltAs));
  const paid = isNowStored ? ['Exchange', ...(keyedJoins(news) <= keyedJoins(olds) ? KEYED_JOINS : [])] : [];
  const pooled = ({ findings, scans, operators, plan }: Facts): Facts => ({
    ctes: new Map(),
    findings: findings.filter((finding) => !MOVING_FINDINGS.includes(ruleOf(finding))),
    scans: without(scans, own),
    operators: without(operators, paid),
    plan,
  });
  const sizes = sizesIn(parts);
  const rules = parts.find(({ before }) => before)?.before?.rules ?? [];
  // An incremental write brings joins and shuffles of its own, on rows that are meant to be few.
  const isNowIncremental = shifted.some(({ node }) => node.materialized === 'incremental');
  // One scan for a table serves every reader, so it cannot have the filters of each.
  const scansOf = (table: string, statements: readonly Facts[]): number =>
    sum(statements.map(({ scans }) => scans.get(table) ?? 0));
  const isPaidFor = (table: string, message: string): boolean =>
    isNowStored && scansOf(table, news) < scansOf(table, olds) && !message.includes('partition');
  return changesBetween(olds.map(pooled), news.map(pooled), sizes, rules)
    .filter(({ table = '' }) => !own.includes(table))
    .map(({ message, regression, table }) => {
      const isWorse = regression && (table === undefined ? !isNowIncremental : !isPaidFor(table, message));
      const bytes = isWorse && table !== undefined ? sizes.get(table) : undefined;
      return {
        message: hasReaders ? `with its readers, ${message}` : message,
        regression: isWorse,
        ...(bytes !== undefined && { bytes }),
      };
    });
}
