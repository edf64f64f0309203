import { AttributeSet } from '../../ir/attribute-set.js';
import type { Expression } from '../../ir/expression.js';
import { mapExpressionChildren } from '../../ir/expression-tree.js';
import { planTree } from '../../ir/plan-tree.js';
import { outputSet } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { mapInputMentions } from '../plans.js';
import type { Rule } from '../rule.js';

/** Makes each mention of a column as nullable as the child that outputs it now says. */
export const updateAttributeNullability: Rule = {
  name: 'UpdateAttributeNullability',
  order: 'bottomUp',
  rewrite(plan) {
    if (plan.kind === 'Union') return plan;
    const inputs = planTree.children(plan).map(outputSet);
    const input = inputs.length === 1 ? at(inputs, 0) : AttributeSet.from(...inputs);
    const update = (e: Expression): Expression => {
      if (e.kind !== 'Attribute') return mapExpressionChildren(e, update);
      const source = input.get(e.id);
      return source && source.nullable !== e.nullable ? { ...e, nullable: source.nullable } : e;
    };
    return mapInputMentions(plan, update);
  },
};
