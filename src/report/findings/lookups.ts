// A join whose one side is narrowed to one entity or a few, as by `shopper_id = 42`, has few rows to compare.
import { isConstant, isUnknown } from '../../functions/core/unknown.js';
import { conjuncts } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { isInnerLike, type Join, type LogicalPlan } from '../../ir/plan.js';
import { wordsOf } from '../../support/text.js';
import { namesIdentifier } from '../names.js';

/** A variable's name may say that it is an identifier where the column's does not. */
function picked(column: Expression, value: Expression): number[] {
  if (column.kind !== 'Attribute' || !isConstant(value)) return [];
  // One that stands for an expression may end in its methods, as `user_id_strip` does.
  const words = isUnknown(value) ? wordsOf(value.spelling) : [];
  const names = [column.name, ...words.map((_, index) => words.slice(0, index + 1).join('_'))];
  return names.some(namesIdentifier) || words.includes('name') ? [expressionKey(value)] : [];
}

/** The constants that a test equates with an identifier, if each of its alternatives has one. */
function pickedBy(test: Expression): number[] {
  const ofAll = (picks: readonly number[][]): number[] => (picks.every(({ length }) => length > 0) ? picks.flat() : []);
  if (test.kind === 'Or') return ofAll([test.left, test.right].map((side) => conjuncts(side).flatMap(pickedBy)));
  if (test.kind === 'In') return ofAll(test.list.map((item) => picked(test.child, item)));
  if (test.kind !== 'Comparison' || test.operator !== '=') return [];
  return isConstant(test.left) ? picked(test.right, test.left) : picked(test.left, test.right);
}

/** The identifiers to which all the rows of `plan` belong. */
function picksOf(plan: LogicalPlan): number[] {
  if (plan.kind === 'Filter') return [...conjuncts(plan.condition).flatMap(pickedBy), ...picksOf(plan.child)];
  if (plan.kind === 'Join') return isInnerLike(plan.joinType) ? [plan.left, plan.right].flatMap(picksOf) : [];
  return plan.kind === 'Project' || plan.kind === 'Aggregate' ? picksOf(plan.child) : [];
}

/** An identifier that narrows both sides is that of a slice, such as a run or a tenant, which may be large. */
export function isLookup(join: Join): boolean {
  const [left, right] = [picksOf(join.left), picksOf(join.right)];
  return left.some((key) => !right.includes(key)) || right.some((key) => !left.includes(key));
}
