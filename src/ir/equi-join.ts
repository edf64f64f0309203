import { memoize } from '../tree/memo.js';
import { conjuncts } from './build.js';
import type { Expression } from './expression.js';
import type { Join } from './plan.js';
import { canEvaluate, referencesOf } from './properties.js';

/** Two expressions that a join equates, each computed from the side it is named after. */
export interface KeyPair {
  readonly left: Expression;
  readonly right: Expression;
  /** Compared with `<=>`. */
  readonly nullSafe: boolean;
}

interface EquiJoin {
  /** Empty if the join is not an equi-join. */
  readonly pairs: readonly KeyPair[];
  /** The remaining conjuncts of the condition. */
  readonly others: readonly Expression[];
}

function keyPair(e: Expression, join: Join): KeyPair | undefined {
  if (e.kind !== 'Comparison' || (e.operator !== '=' && e.operator !== '<=>')) return undefined;
  const nullSafe = e.operator === '<=>';
  if (!nullSafe && (referencesOf(e.left).size === 0 || referencesOf(e.right).size === 0)) return undefined;
  const oriented = (left: Expression, right: Expression): KeyPair | undefined =>
    canEvaluate(left, join.left) && canEvaluate(right, join.right) ? { left, right, nullSafe } : undefined;
  return oriented(e.left, e.right) ?? oriented(e.right, e.left);
}

/** Splits a join's condition into equalities between its sides and the rest. */
export const equiJoinKeys = memoize((join: Join): EquiJoin => {
  const pairs: KeyPair[] = [];
  const others: Expression[] = [];
  for (const conjunct of conjuncts(join.condition)) {
    const pair = keyPair(conjunct, join);
    if (pair) pairs.push(pair);
    else others.push(conjunct);
  }
  return { pairs, others };
});
