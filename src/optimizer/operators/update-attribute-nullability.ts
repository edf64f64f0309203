import { withNullability } from '../../ir/build.js';
import type { Attribute } from '../../ir/expression.js';
import { planTree } from '../../ir/plan-tree.js';
import { outputSet } from '../../ir/schema.js';
import { replaceAttributes } from '../../ir/substitute.js';
import { mapInputMentions } from '../plans.js';
import type { Rule } from '../rule.js';

/** Makes each mention of a column as nullable as the child that outputs it now says. */
export const updateAttributeNullability: Rule = {
  name: 'UpdateAttributeNullability',
  order: 'bottomUp',
  rewrite(plan) {
    const inputs = planTree.children(plan);
    const updated = (column: Attribute): Attribute | undefined => {
      const source = inputs.find((input) => outputSet(input).has(column));
      return source && withNullability(column, outputSet(source).get(column.id)?.nullable === true);
    };
    return mapInputMentions(plan, (e) => replaceAttributes(e, updated));
  },
};
