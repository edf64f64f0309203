// A rough measure of a plan's work, in bytes handled. It serves only to compare two plans of one statement.
//
// Nothing tells how many rows a filter keeps, so the caller says what share an equality does, and tries more than one.

import { conjuncts, isTrue } from '../../ir/build.js';
import type { Attribute, Expression } from '../../ir/expression.js';
import { isCall } from '../../ir/expression.js';
import { isInnerLike } from '../../ir/plan.js';
import { referencesOf } from '../../ir/properties.js';
import { rangeLength } from '../../ir/range-length.js';
import { isAggregate, isJoin, isPhysical, type JoinExec } from '../../physical/operator.js';
import { zip } from '../../support/collections.js';
import { memoize } from '../../tree/memo.js';
import { type DataType, defaultSize } from '../../types/data-type.js';
import { UNKNOWN_BYTES } from '../cost.js';
import { type AnyPlan, childrenOf, columnsOf, expressionsIn, type Run, scanIn, tableOf, workOf } from '../executed.js';

/** The share of rows that an equality keeps: few, or many. A change must pay under both. */
export const SELECTIVITIES = [0.01, 0.2] as const;
/** The share of its rows that an aggregate with keys leaves. */
const GROUPS = 0.1;
const ROW_OVERHEAD = 8;

/** What handling one byte costs, where scanning it costs 1. */
const WEIGHTS = { write: 2, read: 1, sort: 2, hash: 1, probe: 0.5, window: 2, loop: 20, python: 20 } as const;

/** Rows are sorted before they are dealt out in turn, so that a task that runs again deals them alike. */
export const SHARING_WEIGHT = WEIGHTS.write + WEIGHTS.read + WEIGHTS.hash;

/** For each column, the share of its values that filters have left. */
type Shares = ReadonlyMap<number, number>;

interface Estimate {
  /** As if there were no filters. */
  readonly whole: number;
  readonly kept: number;
  readonly shares: Shares;
}

const widthOf = memoize((columns: readonly { readonly type: DataType }[]): number =>
  columns.reduce((width, { type }) => width + defaultSize(type), ROW_OVERHEAD),
);

/** An equality keeps `equal` of the rows, and any other test its square root. */
export function sharesOf(e: Expression, equal: number): Shares {
  if (e.kind === 'And') {
    const shares = new Map<number, number>();
    for (const [id, share] of conjuncts(e).flatMap((part) => [...sharesOf(part, equal)]))
      shares.set(id, Math.min(share, shares.get(id) ?? 1));
    return shares;
  }
  if (e.kind === 'Or') {
    const right = sharesOf(e.right, equal);
    return new Map([...sharesOf(e.left, equal)].map(([id, share]) => [id, Math.min(1, share + (right.get(id) ?? 1))]));
  }
  const [column] = referencesOf(e);
  const isIdle = e.kind === 'IsNotNull' || e.kind === 'Not' || (e.kind === 'DynamicPruning' && isTrue(e.child));
  if (!column || isIdle || isCall(e, 'might_contain')) return new Map();
  const isEquality = e.kind === 'Comparison' && (e.operator === '=' || e.operator === '<=>');
  const values = e.kind === 'In' ? e.list.length : e.kind === 'InSet' ? e.values.length : Number(isEquality);
  return new Map([[column.id, Math.min(1, values > 0 ? values * equal : Math.sqrt(equal))]]);
}

/** A filter that says again what an earlier one said keeps every row. */
function filtered(input: Estimate, conditions: readonly Expression[], equal: number): Estimate {
  const shares = new Map(input.shares);
  let { kept } = input;
  for (const [id, share] of conditions.flatMap((condition) => [...sharesOf(condition, equal)])) {
    const before = shares.get(id) ?? 1;
    kept *= Math.min(1, share / before);
    shares.set(id, Math.min(share, before));
  }
  return { whole: input.whole, kept, shares };
}

function moved(shares: Shares, pairs: readonly (readonly [Attribute, { readonly id: number }])[]): Shares {
  return new Map([...shares, ...pairs.map(([from, to]) => [to.id, shares.get(from.id) ?? 1] as const)]);
}

/** Each row of the larger side is taken to match one of the smaller. */
function joinEstimate(join: JoinExec, left: Estimate, right: Estimate): Estimate {
  const { joinType } = join;
  const keys = 'leftKeys' in join ? zip(join.leftKeys, join.rightKeys) : [];
  const shareOf = (key: Expression, { shares }: Estimate): number =>
    (key.kind === 'Attribute' && shares.get(key.id)) || 1;
  const counted = keys.reduce((share, [a, b]) => share * Math.max(shareOf(a, left), shareOf(b, right)), 1);
  const matched = Math.min(left.kept, right.kept, (left.kept * right.kept) / counted);
  const [whole, shares] = [Math.max(left.whole, right.whole), new Map([...left.shares, ...right.shares])];
  if (isInnerLike(joinType)) return { whole, kept: matched, shares };
  if (joinType === 'LeftSemi') return { ...left, kept: matched };
  if (joinType === 'FullOuter') return { whole, kept: Math.max(left.kept, right.kept), shares };
  return joinType === 'RightOuter' ? right : left;
}

const rowsOf = ({ whole, kept }: Estimate): number => whole * kept;
const unfiltered = (whole: number): Estimate => ({ whole, kept: 1, shares: new Map() });

function estimateOf(operator: AnyPlan, inputs: readonly Estimate[], equal: number): Estimate {
  const table = tableOf(operator);
  if (table) {
    const rows = Number(table.sizeInBytes ?? UNKNOWN_BYTES) / widthOf(table.columns);
    return filtered(unfiltered(rows), scanIn(operator)?.partitionFilters ?? [], equal);
  }
  const [input = unfiltered(1), right] = inputs;
  if (!isPhysical(operator)) return input;
  if (isJoin(operator) && right) return joinEstimate(operator, input, right);
  const limited = (rows: number): Estimate => (rows >= 0 && rows < rowsOf(input) ? unfiltered(rows) : input);
  switch (operator.kind) {
    case 'RangeExec':
      return unfiltered(Number(rangeLength(operator.range)));
    case 'FilterExec':
      return filtered(input, [operator.condition], equal);
    case 'ReusedExchangeExec':
      return { ...input, shares: moved(input.shares, zip(columnsOf(operator.target), operator.output)) };
    case 'UnionExec': {
      const sum = (part: (each: Estimate) => number): number => inputs.reduce((total, each) => total + part(each), 0);
      const whole = sum((each) => each.whole);
      return { whole, kept: sum(rowsOf) / (whole || 1), shares: input.shares };
    }
    case 'ExpandExec':
      return { ...input, whole: input.whole * operator.projections.length };
    case 'GlobalLimitExec':
    case 'TakeOrderedAndProjectExec':
      return limited(operator.limit);
  }
  const aliases = input.shares.size > 0 ? expressionsIn(operator).filter((e) => e.kind === 'Alias') : [];
  const renames = aliases.flatMap((alias) => (alias.child.kind === 'Attribute' ? [[alias.child, alias] as const] : []));
  const passed = renames.length > 0 ? { ...input, shares: moved(input.shares, renames) } : input;
  if (!isAggregate(operator) || operator.clusterBy) return passed;
  return operator.grouping.length === 0 ? unfiltered(1) : { ...passed, whole: input.whole * GROUPS };
}

/** What an operator costs for each byte of its input, or of its output if it has none. */
function weightOf(operator: AnyPlan): number {
  switch (operator.kind) {
    case 'ShuffleExchangeExec':
      return operator.partitioning.kind === 'roundRobin' ? SHARING_WEIGHT : WEIGHTS.write + WEIGHTS.read;
    case 'BroadcastExchangeExec':
      return WEIGHTS.write;
    case 'ReusedExchangeExec':
      return operator.target.kind === 'ShuffleExchangeExec' ? WEIGHTS.read : 0;
    case 'SortExec':
      return WEIGHTS.sort;
    case 'BroadcastNestedLoopJoinExec':
    case 'CartesianProductExec':
    case 'UnionLoopExec':
      return WEIGHTS.loop;
  }
  const work = workOf(operator);
  if (!work) return 0;
  if (work === 'UDF') return WEIGHTS.python;
  return work === 'join' ? WEIGHTS.probe : work === 'window' ? WEIGHTS.window : WEIGHTS.hash;
}

const inputsOf = (operator: AnyPlan): readonly AnyPlan[] =>
  operator.kind === 'ReusedExchangeExec' ? [operator.target] : childrenOf(operator);

/** Gives the size of the rows that an operator yields. */
export function outputSizer(equal: number): (operator: AnyPlan) => number {
  const estimates = new Map<AnyPlan, Estimate>();
  const estimate = (operator: AnyPlan): Estimate => {
    const found = estimates.get(operator) ?? estimateOf(operator, inputsOf(operator).map(estimate), equal);
    estimates.set(operator, found);
    return found;
  };
  return (operator) => rowsOf(estimate(operator)) * widthOf(columnsOf(operator));
}

/** The work of each of `runs`. */
export function effortsOf(runs: readonly Run[], equal: number): number[] {
  const sizeOf = outputSizer(equal);
  return runs.map(({ operator, forBloomFilter }) => {
    const weight = forBloomFilter ? 0 : weightOf(operator);
    if (weight === 0) return 0;
    const inputs = inputsOf(operator);
    const handled = inputs.length > 0 ? inputs : [operator];
    return weight * handled.reduce((bytes, each) => bytes + sizeOf(each), 0);
  });
}
