// A join whose one side is narrowed to a single entity, as by `shopper_id = 42`, has few rows to compare.
import { isConstant, isUnknown } from '../../functions/core/unknown.js';
import { conjuncts } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { isInnerLike, type Join, type LogicalPlan } from '../../ir/plan.js';
import { namesIdentifier } from '../few-rows.js';

/** The constant that a test equates with an identifier. A variable's name may say so where the column's does not. */
function pickedBy(test: Expression): number[] {
  if (test.kind !== 'Comparison' || test.operator !== '=') return [];
  const [column, value] = isConstant(test.left) ? [test.right, test.left] : [test.left, test.right];
  if (column.kind !== 'Attribute' || !isConstant(value)) return [];
  const variable = isUnknown(value) ? value.spelling.replace(/\W/g, '') : '';
  return namesIdentifier(column.name) || namesIdentifier(variable) ? [expressionKey(value)] : [];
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
