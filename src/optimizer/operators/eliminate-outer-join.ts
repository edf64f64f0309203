// Narrows an outer join when a filter drops the rows that it pads with nulls, and removes one whose other side cannot
// change the result.
//
//   Before                                     After                            When
//   t LEFT JOIN u … WHERE u.x > 0              t JOIN u … WHERE u.x > 0
//   t FULL JOIN u … WHERE t.x > 0              t LEFT JOIN u … WHERE t.x > 0
//   SELECT max(t.x) FROM t LEFT JOIN u …       SELECT max(t.x) FROM t           repeated rows do not matter
//   SELECT t.x FROM t LEFT JOIN u USING (k)    SELECT t.x FROM t                u is unique on k

import { ignoresDuplicates } from '../../ir/aggregates.js';
import { conjuncts, isNullLiteral, nullLiteral } from '../../ir/build.js';
import { isUniqueOnJoinKeys } from '../../ir/distinct-keys.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { expressionHas, isDeterministic } from '../../ir/patterns.js';
import type { Aggregate, Filter, Join, JoinType, LogicalPlan } from '../../ir/plan.js';
import { knownConstraints } from '../../ir/plan-shapes.js';
import { canEvaluate, isNullIntolerant, planReferences } from '../../ir/properties.js';
import { outputSet, typeOf } from '../../ir/schema.js';
import { hasSubquery } from '../../ir/subqueries.js';
import type { Context } from '../../support/context.js';
import type { Rule } from '../rule.js';
import { valueIfAny } from '../shared/constants.js';

/** Whether `predicate` drops a row whose columns are all null. */
function rejectsNulls(predicate: Expression, context: Context): boolean {
  if (!isDeterministic(predicate) || hasSubquery(predicate)) return false;
  if (expressionHas(predicate, 'OuterReference') || expressionHas(predicate, 'PythonUdf')) return false;
  // Passing nulls up first means that most functions need no evaluator.
  const overNulls = expressionTree.transformUp(predicate, (e) => {
    const isNull = e.kind === 'Attribute' || (isNullIntolerant(e) && expressionTree.children(e).some(isNullLiteral));
    return isNull ? nullLiteral(typeOf(e)) : e;
  });
  const value = valueIfAny(overNulls, context);
  return value === null || value === false;
}

function narrowedJoinType(filter: Filter, join: Join, context: Context): JoinType {
  const { joinType } = join;
  if (joinType !== 'LeftOuter' && joinType !== 'RightOuter' && joinType !== 'FullOuter') return joinType;
  const conditions = [...knownConstraints(filter, context), ...conjuncts(filter.condition)];
  const keepsNullsOf = (side: LogicalPlan): boolean =>
    !conditions.some((e) => canEvaluate(e, side) && rejectsNulls(e, context));
  const padsLeft = joinType !== 'LeftOuter' && keepsNullsOf(join.left);
  const padsRight = joinType !== 'RightOuter' && keepsNullsOf(join.right);
  if (padsLeft) return padsRight ? 'FullOuter' : 'RightOuter';
  return padsRight ? 'LeftOuter' : 'Inner';
}

/** The side that a one-sided outer join under `reader` preserves, if `reader` needs no other. */
function preservedSide(reader: LogicalPlan, join: LogicalPlan): LogicalPlan | undefined {
  if (join.kind !== 'Join' || (join.joinType !== 'LeftOuter' && join.joinType !== 'RightOuter')) return undefined;
  const side = join.joinType === 'LeftOuter' ? join.left : join.right;
  return planReferences(reader).subsetOf(outputSet(side)) ? side : undefined;
}

function dropUnderAggregate(plan: Aggregate): LogicalPlan {
  const { child } = plan;
  const isProjected = child.kind === 'Project' && child.projectList.every(isDeterministic);
  const side = isProjected ? preservedSide(child, child.child) : preservedSide(plan, child);
  if (!side || !ignoresDuplicates(plan)) return plan;
  return { ...plan, child: isProjected ? { ...child, child: side } : side };
}

export const eliminateOuterJoin: Rule = {
  name: 'EliminateOuterJoin',
  order: 'topDown',
  needs: ['OuterJoin'],
  rewrite(plan, context) {
    if (plan.kind === 'Aggregate') return dropUnderAggregate(plan);
    if ((plan.kind !== 'Filter' && plan.kind !== 'Project') || plan.child.kind !== 'Join') return plan;
    const join = plan.child;
    if (plan.kind === 'Filter') {
      const joinType = narrowedJoinType(plan, join, context);
      return joinType === join.joinType ? plan : { ...plan, child: { ...join, joinType } };
    }
    const side = preservedSide(plan, join);
    return side && isUniqueOnJoinKeys(join, join.joinType === 'LeftOuter' ? 'right' : 'left')
      ? { ...plan, child: side }
      : plan;
  },
};
