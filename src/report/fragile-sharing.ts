// Sharing that adaptive execution may undo. It plans a join again once one side has run, and if that side is small,
// broadcasts it and drops the other side's shuffle, unless that has started already.
import { conjuncts } from '../ir/build.js';
import { isAggregate, isExchange, isPhysical, type PhysicalPlan, type ShuffledJoinExec } from '../physical/operator.js';
import { operatorTree } from '../physical/operator-tree.js';
import { canBroadcast } from '../physical/strategies/joins.js';
import { zip } from '../support/collections.js';
import { ADAPTIVE, BROADCAST_THRESHOLD } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import type { Span } from '../support/source.js';
import { type AnyPlan, feedersOf, originOf, type Run, scanIn, workOf } from './executed.js';
import { hasFewRows } from './few-rows.js';
import { lineSeenFrom } from './lines.js';

/** What runs in the stage that ends in a shuffle, and the exchanges that it waits for. */
function stageOf(shuffle: PhysicalPlan): PhysicalPlan[] {
  const operators: PhysicalPlan[] = [];
  operatorTree.forEach(shuffle, (operator) => {
    if (operator === shuffle) return true;
    operators.push(operator);
    return !isExchange(operator);
  });
  return operators;
}

const isStage = (operator: PhysicalPlan): boolean => isExchange(operator) || operator.kind === 'ReusedExchangeExec';

/** Whether the plan's estimate, which is the size of the tables, may be far above what is left of them. */
function mayShrink(operator: AnyPlan): boolean {
  if (!isPhysical(operator)) return false;
  if (operator.kind === 'FilterExec') return conjuncts(operator.condition).some(({ kind }) => kind !== 'IsNotNull');
  return (
    isAggregate(operator) || (scanIn(operator)?.partitionFilters.some(({ kind }) => kind !== 'IsNotNull') ?? false)
  );
}

/** The join that a shuffle is made for, if its other side could be broadcast in the end. */
function convertibleJoin(shuffle: Run, target: PhysicalPlan): ShuffledJoinExec | undefined {
  const side = shuffle.parent?.operator.kind === 'SortExec' ? shuffle.parent : shuffle;
  const join = side.parent?.operator;
  if (join?.kind !== 'SortMergeJoinExec' && join?.kind !== 'ShuffledHashJoinExec') return undefined;
  const isLeft = join.left === side.operator;
  if (!canBroadcast(join.joinType, isLeft ? 'right' : 'left')) return undefined;
  const other = feedersOf(isLeft ? join.right : join.left);
  // A side that waits for the same shuffle cannot finish before it starts.
  const waits = other.some((operator) => operator === target || ('target' in operator && operator.target === target));
  return !waits && other.some(mayShrink) ? join : undefined;
}

/** For each CTE or view that is shared only by such a shuffle, the join that the shuffle is for. */
export type FragileSharing = ReadonlyMap<number, Span | undefined>;

export function caveatText(join: Span | undefined, home: Span): string {
  const which = join ? `the join at ${lineSeenFrom(join, home)}` : 'a join';
  return `it is shared by the shuffle for ${which}, which adaptive execution may drop if the other side proves small enough to broadcast`;
}

export function fragileSharing(runs: readonly Run[], settings: Settings): FragileSharing {
  const found = new Map<number, Span | undefined>();
  const isOff = settings.has(ADAPTIVE) && !settings.get(ADAPTIVE);
  if (isOff || settings.get(BROADCAST_THRESHOLD) < 0) return found;
  for (const reuse of runs) {
    if (reuse.operator.kind !== 'ReusedExchangeExec') continue;
    const { target, replaced } = reuse.operator;
    if (target.kind !== 'ShuffleExchangeExec' || target.reason !== 'ENSURE_REQUIREMENTS') continue;
    const stage = stageOf(target);
    // A stage that waits for no other starts at once.
    if (!stage.some(isStage) || hasFewRows(target.child, settings)) continue;
    const original = runs.find(({ operator }) => operator === target);
    const join = (original && convertibleJoin(original, target)) ?? convertibleJoin(reuse, target);
    if (!join) continue;
    for (const [kept, dropped] of zip(stage, stageOf(replaced))) {
      const pairs = workOf(kept) ? zip(originOf(kept), originOf(dropped)) : [];
      const [entry] = pairs.find(([a, b]) => a.cte === b.cte && a.reference !== b.reference) ?? [];
      if (entry && !found.has(entry.cte)) found.set(entry.cte, join.span);
    }
  }
  return found;
}
