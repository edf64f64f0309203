import { planKey } from '../../ir/canonical.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { outputOf } from '../../ir/schema.js';
import { at, distinctBy, zip } from '../../support/collections.js';
import type { Rule } from '../rule.js';

function withoutRenaming(plan: LogicalPlan): LogicalPlan {
  if (plan.kind !== 'Project' || plan.projectList.length !== outputOf(plan.child).length) return plan;
  const renames = zip(plan.projectList, outputOf(plan.child)).every(([column, input]) => {
    const value = column.kind === 'Alias' ? column.child : column;
    return value.kind === 'Attribute' && value.id === input.id;
  });
  return renames ? plan.child : plan;
}

/** Under DISTINCT, a branch that repeats an earlier one adds no rows. */
export const removeNoopUnion: Rule = {
  name: 'RemoveNoopUnion',
  order: 'bottomUp',
  needs: ['Distinct'],
  rewrite(plan) {
    if (plan.kind !== 'Distinct' || plan.child.kind !== 'Union') return plan;
    const children = distinctBy(plan.child.children, (branch) => planKey(withoutRenaming(branch)));
    if (children.length === plan.child.children.length) return plan;
    return { ...plan, child: children.length === 1 ? at(children, 0) : { kind: 'Union', children } };
  },
};
