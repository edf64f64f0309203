import { memoize } from '../tree/memo.js';
import { isFalse } from './build.js';
import type { Expression } from './expression.js';
import type { Join, LogicalPlan } from './plan.js';
import { rangeLength } from './range-length.js';

/** An upper bound on a number of rows; undefined where Spark knows none. */
type Bound = bigint | undefined;

const LONG_MAX = 2n ** 63n - 1n;
const ifLong = (rows: bigint): Bound => (rows <= LONG_MAX ? rows : undefined);

/** The number in a LIMIT or OFFSET, once it is folded. */
export function literalCount(count: Expression): number | undefined {
  return count.kind === 'Literal' && typeof count.value === 'number' ? count.value : undefined;
}

function literalBound(count: Expression): Bound {
  const rows = literalCount(count);
  return rows === undefined ? undefined : BigInt(rows);
}

function sum(bounds: readonly Bound[]): Bound {
  let total = 0n;
  for (const bound of bounds) {
    if (bound === undefined) return undefined;
    total += bound;
  }
  return ifLong(total);
}

function times(bound: Bound, factor: number): Bound {
  return bound === undefined ? undefined : ifLong(bound * BigInt(factor));
}

function joinBound({ joinType, left, right }: Join): Bound {
  if (joinType === 'LeftSemi' || joinType === 'LeftAnti') return maxRows(left);
  const [leftRows, rightRows] = [maxRows(left), maxRows(right)];
  if (joinType === 'Existence' || leftRows === undefined || rightRows === undefined) return undefined;
  const keepsLeft = joinType === 'LeftOuter' || joinType === 'LeftSingle' || joinType === 'FullOuter';
  const keepsRight = joinType === 'RightOuter' || joinType === 'FullOuter';
  const unmatched = (keepsLeft ? leftRows : 0n) + (keepsRight ? rightRows : 0n);
  const matched = leftRows * rightRows;
  return ifLong(matched > unmatched ? matched : unmatched);
}

function computeMaxRows(plan: LogicalPlan): Bound {
  switch (plan.kind) {
    case 'OneRowRelation':
      return 1n;
    case 'LocalRelation':
      return BigInt(plan.rows.length);
    case 'Range':
      return ifLong(rangeLength(plan));
    case 'CTERelationRef':
      return plan.maxRows;
    case 'GlobalLimit':
      return literalBound(plan.count);
    case 'Offset': {
      const [rows, skipped] = [maxRows(plan.child), literalBound(plan.count)];
      if (rows === undefined || skipped === undefined) return undefined;
      return rows > skipped ? rows - skipped : 0n;
    }
    case 'Aggregate':
      return plan.grouping.length === 0 ? 1n : maxRows(plan.child);
    case 'Expand':
      return times(maxRows(plan.child), plan.projections.length);
    case 'Union':
      return sum(plan.children.map(maxRows));
    case 'Intersect': {
      const [left, right] = [maxRows(plan.left), maxRows(plan.right)];
      if (left === undefined || right === undefined) return undefined;
      return left - right < 0n ? left : right;
    }
    case 'Join':
      return joinBound(plan);
    case 'Filter':
      return isFalse(plan.condition) ? 0n : maxRows(plan.child);
    case 'Project':
    case 'Sort':
    case 'Window':
    case 'WindowGroupLimit':
    case 'Distinct':
    case 'Sample':
    case 'Repartition':
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
    case 'SubqueryAlias':
    case 'CTERelationDef':
    case 'WithCTE':
      return maxRows(plan.child);
    default:
      return undefined;
  }
}

// The cache takes undefined for a miss, so an unknown bound is stored as null.
const cachedMaxRows = memoize((plan: LogicalPlan): bigint | null => computeMaxRows(plan) ?? null);

export function maxRows(plan: LogicalPlan): Bound {
  return cachedMaxRows(plan) ?? undefined;
}

export function maxRowsPerPartition(plan: LogicalPlan): Bound {
  switch (plan.kind) {
    case 'LocalLimit':
      return literalBound(plan.count);
    case 'Filter':
      return isFalse(plan.condition) ? 0n : maxRowsPerPartition(plan.child);
    case 'Project':
    case 'WindowGroupLimit':
    case 'Sample':
      return maxRowsPerPartition(plan.child);
    case 'Sort':
      return plan.global ? maxRows(plan) : maxRowsPerPartition(plan.child);
    case 'Expand':
      return times(maxRowsPerPartition(plan.child), plan.projections.length);
    case 'Union':
      return sum(plan.children.map(maxRowsPerPartition));
    case 'Range': {
      if (plan.slices === undefined) return maxRows(plan);
      const slices = BigInt(plan.slices);
      return ifLong((rangeLength(plan) + slices - 1n) / slices);
    }
    default:
      return maxRows(plan);
  }
}

/** Whether `bound` is known and no greater than `rows`. */
export function isAtMost(bound: Bound, rows: number): boolean {
  return bound !== undefined && bound <= rows;
}
