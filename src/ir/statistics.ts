// Spark's size-only estimates. They decide which side of a join is broadcast, so their quirks are kept.

import { memoize } from '../tree/memo.js';
import { defaultSize } from '../types/data-type.js';
import { isUniqueOnJoinKeys } from './distinct-keys.js';
import type { Attribute, Expression } from './expression.js';
import type { BuiltScan } from './iceberg-plan.js';
import { literalCount } from './max-rows.js';
import type { Join, LogicalPlan, Relation, Sample } from './plan.js';
import { planTree } from './plan-tree.js';
import { rangeLength } from './range-length.js';
import { outputOf } from './schema.js';
import { UNKNOWN_SIZE } from './table.js';

export interface Statistics {
  readonly sizeInBytes: bigint;
  readonly rowCount?: bigint | undefined;
}

const ROW_OVERHEAD = 8;

export const widthOf = memoize((columns: readonly Pick<Attribute, 'type'>[]): bigint =>
  BigInt(columns.reduce((width, column) => width + defaultSize(column.type), ROW_OVERHEAD)),
);
const rowWidth = (plan: LogicalPlan): bigint => widthOf(outputOf(plan));

const atLeastOne = (size: bigint): bigint => (size > 0n ? size : 1n);
const smaller = (a: bigint, b: bigint): bigint => (a - b < 0n ? a : b);
const countOf = (e: Expression): bigint => BigInt(literalCount(e) ?? 0);

export const sizeOf = (plan: LogicalPlan): bigint => statisticsOf(plan).sizeInBytes;

function ofRows(plan: LogicalPlan, rowCount: bigint): Statistics {
  return { sizeInBytes: atLeastOne(rowCount * rowWidth(plan)), rowCount };
}

function scaledByWidth(plan: LogicalPlan & { readonly child: LogicalPlan }): bigint {
  return atLeastOne((sizeOf(plan.child) * rowWidth(plan)) / rowWidth(plan.child));
}

function productOfChildren(plan: LogicalPlan): Statistics {
  return { sizeInBytes: planTree.children(plan).reduce((size, child) => size * atLeastOne(sizeOf(child)), 1n) };
}

function sampled({ child, fraction }: Sample): Statistics {
  const scale = 10n ** 18n;
  const [digits = '0', exponent = '0'] = fraction.toExponential().split('e');
  const share = BigInt(Math.round(Number(`${digits}e${Number(exponent) + 18}`)));
  const part = (whole: bigint): bigint => (whole * share + scale - 1n) / scale;
  const { sizeInBytes, rowCount } = statisticsOf(child);
  return { sizeInBytes: atLeastOne(part(sizeInBytes)), rowCount: rowCount === undefined ? undefined : part(rowCount) };
}

function joined(join: Join): Statistics {
  switch (join.joinType) {
    case 'LeftSemi':
    case 'LeftAnti':
      return statisticsOf(join.left);
    case 'Inner':
    case 'LeftOuter':
    case 'RightOuter':
    case 'FullOuter':
      return isUniqueOnJoinKeys(join, 'left') || isUniqueOnJoinKeys(join, 'right')
        ? { sizeInBytes: sizeOf(join.left) + sizeOf(join.right) }
        : productOfChildren(join);
    default:
      return productOfChildren(join);
  }
}

function ofTable({ tags, table }: Relation): Statistics {
  return tags?.kept ?? { sizeInBytes: table.sizeInBytes ?? UNKNOWN_SIZE, rowCount: table.rowCount };
}

/** Iceberg reports rows times the width of the columns that are read. A declared size is shared out by width. */
function ofBuiltScan(plan: Relation, { offered }: BuiltScan): Statistics {
  const { sizeInBytes, rowCount } = ofTable(plan);
  if (rowCount === undefined) return { sizeInBytes: (sizeInBytes * rowWidth(plan)) / widthOf(offered) };
  return { sizeInBytes: rowCount * (rowWidth(plan) - BigInt(ROW_OVERHEAD)), rowCount };
}

export const statisticsOf: (plan: LogicalPlan) => Statistics = memoize((plan: LogicalPlan): Statistics => {
  switch (plan.kind) {
    case 'Relation':
      return plan.scan ? ofBuiltScan(plan, plan.scan) : ofTable(plan);
    case 'LocalRelation':
      return { sizeInBytes: BigInt(plan.rows.length) * rowWidth(plan), rowCount: BigInt(plan.rows.length) };
    case 'Range':
      return { sizeInBytes: 8n * rangeLength(plan), rowCount: rangeLength(plan) };
    case 'InMemoryRelation':
      return { sizeInBytes: plan.cached.sizeInBytes };
    case 'CTERelationRef':
      return plan.statistics ?? { sizeInBytes: UNKNOWN_SIZE };
    case 'UnionLoopRef':
    case 'InsertIntoFiles':
    case 'WriteTable':
      return { sizeInBytes: UNKNOWN_SIZE };
    case 'Filter':
      return { sizeInBytes: atLeastOne(sizeOf(plan.child)) };
    case 'Project':
    case 'Window':
    case 'Distinct':
      return { sizeInBytes: scaledByWidth(plan) };
    case 'Aggregate':
      return plan.grouping.length === 0 ? ofRows(plan, 1n) : { sizeInBytes: scaledByWidth(plan) };
    case 'Expand':
      return { sizeInBytes: scaledByWidth(plan) * BigInt(plan.projections.length) };
    case 'GlobalLimit': {
      const limit = countOf(plan.count);
      const rows = statisticsOf(plan.child).rowCount ?? limit;
      return ofRows(plan, smaller(rows, limit));
    }
    case 'LocalLimit':
      return countOf(plan.count) === 0n ? ofRows(plan, 0n) : statisticsOf(plan.child);
    case 'Offset': {
      const rows = (statisticsOf(plan.child).rowCount ?? 0n) - countOf(plan.count);
      return ofRows(plan, rows > 0n ? rows : 0n);
    }
    case 'Sample':
      return sampled(plan);
    case 'Join':
      return joined(plan);
    case 'Union':
      return { sizeInBytes: plan.children.reduce((size, child) => size + sizeOf(child), 0n) };
    case 'Intersect':
      return { sizeInBytes: smaller(sizeOf(plan.left), sizeOf(plan.right)) };
    case 'Except':
      return statisticsOf(plan.left);
    case 'Sort':
    case 'Repartition':
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
    case 'WithCTE':
      return statisticsOf(plan.child);
    default:
      return productOfChildren(plan);
  }
});
