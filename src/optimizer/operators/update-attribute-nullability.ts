// Makes each mention of a column as nullable as its source now is, since other rules may have changed that. Below,
// `u.n` is never null in `u`, and the join was a left join until it was narrowed.
//
//   Before                     After
//   Project [u.n, nullable]    Project [u.n, not nullable]
//   +- Join Inner              +- Join Inner

import { AttributeSet } from '../../ir/attribute-set.js';
import { withNullability } from '../../ir/build.js';
import type { Attribute, Expression } from '../../ir/expression.js';
import { mapInputMentions } from '../../ir/plan-shapes.js';
import { planTree } from '../../ir/plan-tree.js';
import { mentionsOf } from '../../ir/properties.js';
import { outputSet } from '../../ir/schema.js';
import { hasSubquery } from '../../ir/subqueries.js';
import { replaceAttributes } from '../../ir/substitute.js';
import { at } from '../../support/collections.js';
import type { Rule } from '../rule.js';

export const updateAttributeNullability: Rule = {
  name: 'UpdateAttributeNullability',
  order: 'bottomUp',
  rewrite(plan) {
    if (plan.kind === 'Union') return plan;
    const inputs = planTree.children(plan).map(outputSet);
    const input = inputs.length === 1 ? at(inputs, 0) : AttributeSet.from(...inputs);
    const updated = (column: Attribute): Attribute =>
      withNullability(column, (input.get(column.id) ?? column).nullable);
    const isCurrent = (e: Expression): boolean =>
      e.kind === 'Alias' && !hasSubquery(e) && mentionsOf([e]).every((column) => updated(column) === column);
    return mapInputMentions(plan, (e) => (isCurrent(e) ? e : replaceAttributes(e, updated)));
  },
};
