import { andAll } from '../../ir/build.js';
import { semanticEquals } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { isInnerLike, type Join, type JoinStrategy, type JoinType, type LogicalPlan } from '../../ir/plan.js';
import { anchorOf } from '../../ir/plan-shapes.js';
import type { Side } from '../../ir/predicates.js';
import { canEvaluate } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { sizeOf } from '../../ir/statistics.js';
import { canBroadcastBySize, type HashJoinKeys, hashJoinKeys } from '../../optimizer/shared/join-selection.js';
import type { Context } from '../../support/context.js';
import { BROADCAST_THRESHOLD } from '../../support/settings/general.js';
import { NULL_AWARE_ANTI_JOIN, PREFER_SORT_MERGE, SHUFFLED_HASH_FACTOR } from '../../support/settings/physical.js';
import { isCollated } from '../../types/collation.js';
import { isOrderable } from '../../types/data-type.js';
import type { StrategyContext } from '../hooks.js';
import type { BuildSide, JoinExec, JoinFields, PhysicalPlan } from '../operator.js';
import { shufflePartitions } from '../shuffle.js';

type SideTest = (side: Side) => boolean;

/** Whether `side` may be broadcast. It may not if the join has to output or test each of its rows that has no match. */
export function canBroadcast(joinType: JoinType, side: Side): boolean {
  if (isInnerLike(joinType)) return true;
  return joinType !== 'FullOuter' && side === (joinType === 'RightOuter' ? 'left' : 'right');
}

function canHashLocally(joinType: JoinType, side: Side): boolean {
  return side === 'right' || isInnerLike(joinType) || joinType.endsWith('Outer');
}

const smallerSide = ({ left, right }: Join): BuildSide => (sizeOf(right) <= sizeOf(left) ? 'BuildRight' : 'BuildLeft');

function pickSide(qualifies: SideTest, ifBoth: BuildSide): BuildSide | undefined {
  if (qualifies('left')) return qualifies('right') ? ifBoth : 'BuildLeft';
  return qualifies('right') ? 'BuildRight' : undefined;
}

function isWorthHashing(join: Join, side: Side, context: Context): boolean {
  const { settings } = context;
  if (settings.get(PREFER_SORT_MERGE)) return false;
  const [own, other] = [sizeOf(join[side]), sizeOf(side === 'left' ? join.right : join.left)];
  const fits = own < settings.get(BROADCAST_THRESHOLD) * BigInt(shufflePartitions(context));
  return fits && own * BigInt(settings.get(SHUFFLED_HASH_FACTOR)) <= other;
}

const hintedOn =
  (join: Join, strategy: JoinStrategy): SideTest =>
  (side) =>
    join.hint?.[side] === strategy;

const hasHint = (join: Join, strategy: JoinStrategy): boolean =>
  join.hint?.left === strategy || join.hint?.right === strategy;

/** A MERGE forbids this of its target, whose rows must each meet all their matches in one task. */
const mayCopy = (join: Join, side: Side): boolean => join.hint?.[side] !== 'no_broadcast_and_replication';

function cartesianProduct(fields: JoinFields): JoinExec | undefined {
  return isInnerLike(fields.joinType) ? { kind: 'CartesianProductExec', ...fields, joinType: 'Inner' } : undefined;
}

const nestedLoop = (fields: JoinFields, buildSide: BuildSide): JoinExec => ({
  kind: 'BroadcastNestedLoopJoinExec',
  ...fields,
  buildSide,
});

function planEquiJoin(join: Join, keys: HashJoinKeys, fields: JoinFields, context: Context): JoinExec {
  const { joinType } = join;
  const keyed = { ...fields, leftKeys: keys.leftKeys, rightKeys: keys.rightKeys, condition: andAll(keys.others) };
  const types = keys.leftKeys.map(typeOf);
  const hashedSide = (qualifies: SideTest): BuildSide | undefined =>
    types.some(isCollated) ? undefined : pickSide(qualifies, smallerSide(join));
  const broadcastHash = (wanted: SideTest): JoinExec | undefined => {
    const buildSide = hashedSide((side) => canBroadcast(joinType, side) && wanted(side));
    return buildSide && { kind: 'BroadcastHashJoinExec', ...keyed, buildSide, nullAware: false };
  };
  const shuffledHash = (wanted: SideTest): JoinExec | undefined => {
    const buildSide = hashedSide((side) => canHashLocally(joinType, side) && wanted(side));
    return buildSide && { kind: 'ShuffledHashJoinExec', ...keyed, buildSide };
  };
  const sortMerge: JoinExec | undefined =
    joinType !== 'LeftSingle' && types.every(isOrderable) ? { kind: 'SortMergeJoinExec', ...keyed } : undefined;
  return (
    broadcastHash(hintedOn(join, 'broadcast')) ??
    (hasHint(join, 'merge') ? sortMerge : undefined) ??
    shuffledHash(hintedOn(join, 'shuffle_hash')) ??
    (hasHint(join, 'shuffle_replicate_nl') ? cartesianProduct(fields) : undefined) ??
    broadcastHash((side) => mayCopy(join, side) && canBroadcastBySize(join[side], context)) ??
    shuffledHash((side) => isWorthHashing(join, side, context)) ??
    sortMerge ??
    cartesianProduct(fields) ??
    nestedLoop(fields, joinType === 'LeftSingle' ? 'BuildRight' : smallerSide(join))
  );
}

/** The two sides of `a = b OR isnull(a = b)`, which is what NOT IN over one column becomes. */
function nullAwareKeys({ joinType, condition, left, right }: Join): readonly [Expression, Expression] | undefined {
  if (joinType !== 'LeftAnti' || condition?.kind !== 'Or' || condition.right.kind !== 'IsNull') return undefined;
  const test = condition.left;
  if (test.kind !== 'Comparison' || test.operator !== '=' || !semanticEquals(test, condition.right.child))
    return undefined;
  const orders = [
    [test.left, test.right],
    [test.right, test.left],
  ] as const;
  return orders.find(([a, b]) => canEvaluate(a, left) && canEvaluate(b, right));
}

function planOtherJoin(join: Join, fields: JoinFields, context: Context): JoinExec {
  const { joinType } = join;
  const natural = canBroadcast(joinType, 'left') ? 'BuildLeft' : 'BuildRight';
  const preferred = isInnerLike(joinType) || joinType === 'FullOuter' ? smallerSide(join) : natural;
  const broadcasting = (wanted: SideTest): JoinExec | undefined => {
    const buildSide = pickSide((side) => wanted(side) && (side === 'right' || joinType !== 'LeftSingle'), preferred);
    return buildSide && nestedLoop(fields, buildSide);
  };
  return (
    broadcasting(hintedOn(join, 'broadcast')) ??
    (hasHint(join, 'shuffle_replicate_nl') ? cartesianProduct(fields) : undefined) ??
    broadcasting((side) => mayCopy(join, side) && canBroadcastBySize(join[side], context)) ??
    (mayCopy(join, 'left') ? cartesianProduct(fields) : undefined) ??
    nestedLoop(fields, mayCopy(join, 'left') ? preferred : 'BuildRight')
  );
}

/** Picks the first way to join that applies: hints go first, then sizes. */
export function planJoin(plan: LogicalPlan, planner: StrategyContext): PhysicalPlan | undefined {
  if (plan.kind !== 'Join') return undefined;
  const { joinType, exists, condition } = plan;
  const fields = {
    left: planner.plan(plan.left),
    right: planner.plan(plan.right),
    joinType,
    exists,
    condition,
    ...anchorOf(plan),
  };
  const keys = hashJoinKeys(plan);
  if (keys) return planEquiJoin(plan, keys, fields, planner);
  const nullAware = planner.settings.get(NULL_AWARE_ANTI_JOIN) ? nullAwareKeys(plan) : undefined;
  if (!nullAware) return planOtherJoin(plan, fields, planner);
  const keyed = { ...fields, leftKeys: [nullAware[0]], rightKeys: [nullAware[1]], condition: undefined };
  return { kind: 'BroadcastHashJoinExec', ...keyed, buildSide: 'BuildRight', nullAware: true };
}
