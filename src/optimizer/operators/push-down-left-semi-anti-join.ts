// A semi or anti join only filters its left side, so it sinks into that side as a filter would: through projections,
// unions, windows, sorts and, if it will be a broadcast join, aggregates.
//
//   Before                      After
//   Join LeftSemi, (k = u.k)    Project [k, a]
//   :- Project [k, a]           +- Join LeftSemi, (k = u.k)
//   :  +- t                        :- t
//   +- u                           +- u

import type { AttributeSet } from '../../ir/attribute-set.js';
import { andAll, conjuncts, filterAll } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministic } from '../../ir/patterns.js';
import type { Aggregate, Join, LogicalPlan, Project, Union } from '../../ir/plan.js';
import { isDeterministicOperator, type UnaryPlan } from '../../ir/plan-shapes.js';
import { planTree } from '../../ir/plan-tree.js';
import { isFilterTransparent } from '../../ir/predicates.js';
import { referencesOf, referencesOfAll } from '../../ir/properties.js';
import { outputOf, outputSet } from '../../ir/schema.js';
import { aliasesOf, byPosition, inlineAliases, substitute } from '../../ir/substitute.js';
import { partition } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import type { Rule } from '../rule.js';
import { groupingAliases, hasCorrelatedScalar } from '../shared/inlining.js';
import { canBroadcastBySize, hashJoinKeys } from '../shared/join-selection.js';

/** Whether a column that the condition reads of the right side also exists below the left operator. */
function wouldBeAmbiguous({ left, right, condition }: Join): boolean {
  if (!condition) return false;
  const read = referencesOf(condition).intersect(outputSet(right));
  return planTree.children(left).some((child) => outputSet(child).intersects(read));
}

const isPlain = (column: Expression): boolean => isDeterministic(column) && !hasCorrelatedScalar(column);

/**
 * Moves the join below `operator`, with the conjuncts that `lower` can restate there. For a semi join the others stay
 * above as a filter; an anti join then stays where it is.
 */
function sink(join: Join, operator: UnaryPlan, lower: (conjunct: Expression) => Expression | undefined): LogicalPlan {
  const [pushed, kept] = partition(conjuncts(join.condition), (e) => lower(e) !== undefined);
  if (kept.length > 0) {
    const needsRight = referencesOfAll(kept).intersects(outputSet(join.right));
    if (pushed.length === 0 || needsRight || join.joinType === 'LeftAnti') return join;
  }
  const condition = andAll(pushed.flatMap((e) => lower(e) ?? []));
  return filterAll(kept, { ...operator, child: { ...join, left: operator.child, condition } });
}

function within(columns: AttributeSet, join: Join): (conjunct: Expression) => Expression | undefined {
  const available = columns.union(outputSet(join.right));
  return (e) => (referencesOf(e).subsetOf(available) ? e : undefined);
}

function throughProjection(join: Join, left: Project): LogicalPlan {
  if (!left.projectList.every(isPlain) || wouldBeAmbiguous(join)) return join;
  const aliases = aliasesOf(left.projectList);
  const computes = [...aliases.values()].some(({ child }) => expressionTree.children(child).length > 0);
  if (join.condition && computes) return join;
  return {
    ...left,
    child: { ...join, left: left.child, condition: join.condition && inlineAliases(join.condition, aliases) },
  };
}

function isBroadcastHashJoin(join: Join, context: Context): boolean {
  const hint = join.hint?.right;
  if (!hashJoinKeys(join) || hint === 'shuffle_hash') return false;
  return hint === 'broadcast' || canBroadcastBySize(join.right, context);
}

/** Below an aggregate there are more rows to join, which pays only if that needs no shuffle. */
function throughAggregate(join: Join, left: Aggregate, context: Context): LogicalPlan {
  if (left.grouping.length === 0 || !left.aggregates.every(isPlain) || wouldBeAmbiguous(join)) return join;
  if (!isBroadcastHashJoin(join, context)) return join;
  const aliases = groupingAliases(left.aggregates);
  const lower = within(outputSet(left.child), join);
  return sink(join, left, (e) => (referencesOf(e).size > 0 ? lower(inlineAliases(e, aliases)) : undefined));
}

function throughUnion(join: Join, left: Union): LogicalPlan {
  if (wouldBeAmbiguous(join)) return join;
  const children = left.children.map((branch) => ({
    ...join,
    left: branch,
    condition: join.condition && substitute(join.condition, byPosition(outputOf(left), outputOf(branch))),
  }));
  return { ...left, children };
}

export const pushDownLeftSemiAntiJoin: Rule = {
  name: 'PushDownLeftSemiAntiJoin',
  order: 'topDown',
  needs: ['SemiOrAntiJoin'],
  rewrite(plan, context) {
    if (plan.kind !== 'Join' || (plan.joinType !== 'LeftSemi' && plan.joinType !== 'LeftAnti')) return plan;
    const { left } = plan;
    if (left.kind === 'Project') return throughProjection(plan, left);
    if (left.kind === 'Aggregate') return throughAggregate(plan, left, context);
    if (left.kind === 'Union') return throughUnion(plan, left);
    if (left.kind === 'Window' && left.partition.every(({ kind }) => kind === 'Attribute')) {
      return sink(plan, left, within(referencesOfAll(left.partition), plan));
    }
    const passes = isFilterTransparent(left) && isDeterministicOperator(left);
    return passes ? sink(plan, left, within(outputSet(left.child), plan)) : plan;
  },
};
