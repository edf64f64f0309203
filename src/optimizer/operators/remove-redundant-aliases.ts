// Drops an alias that repeats its column's name, unless its id is needed to tell two columns apart, as in a self-join.
//
//   Before                     After
//   Filter (a#2 > 1)           Filter (a#1 > 1)
//   +- Project [a#1 AS a#2]    +- Project [a#1]

import { anyOperator } from '../../ir/any-operator.js';
import type { AttributeSet } from '../../ir/attribute-set.js';
import { type Alias, type Attribute, type Expression, holdsPlan, type NamedExpression } from '../../ir/expression.js';
import type { LogicalPlan, Union } from '../../ir/plan.js';
import { mapInputMentions } from '../../ir/plan-shapes.js';
import { expressionsOf, mapPlanChildren, planTree } from '../../ir/plan-tree.js';
import { referencesOfAll } from '../../ir/properties.js';
import { outputOf, outputSet } from '../../ir/schema.js';
import { replaceAttributes } from '../../ir/substitute.js';
import { at, mapSame, zip } from '../../support/collections.js';
import type { Profile } from '../../support/releases/profile.js';
import type { Rule } from '../rule.js';

/** Whether a column must keep its identity, because an operator above tells it from another by its id. */
type IsPinned = (column: NamedExpression) => boolean;

function pinning(isPinned: IsPinned, columns: AttributeSet): IsPinned {
  return columns.size === 0 ? isPinned : (column) => columns.has(column) || isPinned(column);
}

function keepsName(e: Expression): e is Alias & { readonly child: Attribute } {
  return e.kind === 'Alias' && e.child.kind === 'Attribute' && e.child.name === e.name && !e.hasMetadata;
}

const hasCandidate = anyOperator((plan) => expressionsOf(plan).some(keepsName));

/** Points the expressions of `after` at the columns that its children now output in place of those of `before`. */
function followChildren(before: LogicalPlan, after: LogicalPlan, keepNames: boolean): LogicalPlan {
  if (before === after) return after;
  const moved = new Map<number, Attribute>();
  for (const [oldChild, newChild] of zip(planTree.children(before), planTree.children(after))) {
    for (const [from, to] of zip(outputOf(oldChild), outputOf(newChild))) if (from.id !== to.id) moved.set(from.id, to);
  }
  const follow = ({ id, name }: Attribute): Attribute | undefined => {
    const target = moved.get(id);
    return target && keepNames && target.name !== name ? { ...target, name } : target;
  };
  return moved.size === 0 ? after : mapInputMentions(after, (e) => replaceAttributes(e, follow));
}

function dropOwnAliases(plan: LogicalPlan, isPinned: IsPinned): LogicalPlan {
  const drop = (columns: readonly NamedExpression[]): readonly NamedExpression[] =>
    mapSame(columns, (column) =>
      keepsName(column) && !isPinned(column) && !isPinned(column.child) ? column.child : column,
    );
  if (plan.kind === 'Project') {
    const projectList = drop(plan.projectList);
    return projectList === plan.projectList ? plan : { ...plan, projectList };
  }
  if (plan.kind !== 'Aggregate') return plan;
  const aggregates = drop(plan.aggregates);
  return aggregates === plan.aggregates ? plan : { ...plan, aggregates };
}

/** Whether it outputs a column both as it is and under an alias. */
function repeatsColumn(branch: LogicalPlan): boolean {
  if (branch.kind !== 'Project' && branch.kind !== 'Aggregate') return false;
  const columns = branch.kind === 'Project' ? branch.projectList : branch.aggregates;
  return columns.some((e) => e.kind === 'Alias' && e.child.kind === 'Attribute' && outputSet(branch).has(e.child));
}

/**
 * The first branch's ids are the union's, so its output is pinned; the same ids in other branches are not. Spark leaves
 * alone a branch that repeats a column, and then treats the next branch as the first.
 */
function removeInBranches(plan: Union, isPinned: IsPinned, spark: Profile): LogicalPlan {
  const inherited = outputSet(at(plan.children, 0));
  const inOthers: IsPinned = (column) => !inherited.has(column) && isPinned(column);
  const isSkipped = (branch: LogicalPlan): boolean => !spark.has('simplifiesEveryUnionBranch') && repeatsColumn(branch);
  const first = plan.children.findIndex((branch) => !isSkipped(branch));
  let index = 0;
  const children = mapSame(plan.children, (branch) => {
    const isFirst = index++ === first;
    if (isSkipped(branch)) return branch;
    return removeAliases(branch, isFirst ? pinning(isPinned, outputSet(branch)) : inOthers, spark);
  });
  return children === plan.children ? plan : { ...plan, children };
}

function removeAliases(plan: LogicalPlan, isPinned: IsPinned, spark: Profile): LogicalPlan {
  if (!hasCandidate(plan)) return plan;
  switch (plan.kind) {
    case 'Subquery':
      return mapPlanChildren(plan, (child) => removeAliases(child, pinning(isPinned, outputSet(child)), spark));
    case 'Join': {
      const left = removeAliases(plan.left, pinning(isPinned, outputSet(plan.right)), spark);
      const right = removeAliases(plan.right, pinning(isPinned, outputSet(left)), spark);
      return left === plan.left && right === plan.right ? plan : followChildren(plan, { ...plan, left, right }, false);
    }
    case 'Union':
      return removeInBranches(plan, isPinned, spark);
    default: {
      const below = pinning(isPinned, referencesOfAll(expressionsOf(plan).filter(holdsPlan)));
      const rebuilt = mapPlanChildren(plan, (child) => removeAliases(child, below, spark));
      return dropOwnAliases(followChildren(plan, rebuilt, true), isPinned);
    }
  }
}

export const removeRedundantAliases: Rule = {
  name: 'RemoveRedundantAliases',
  order: 'root',
  needs: ['Alias'],
  rewrite: (plan, { spark }) => removeAliases(plan, () => false, spark),
};
