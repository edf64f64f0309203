import { withNullability } from '../../ir/build.js';
import { inputOf } from '../../ir/properties.js';
import { replaceAttributes } from '../../ir/substitute.js';
import { mapInputMentions } from '../plans.js';
import type { Rule } from '../rule.js';

/** Makes each mention of a column as nullable as the child that outputs it now says. */
export const updateAttributeNullability: Rule = {
  name: 'UpdateAttributeNullability',
  order: 'bottomUp',
  rewrite(plan) {
    const nullable = new Map<number, boolean>();
    for (const column of inputOf(plan)) if (!nullable.get(column.id)) nullable.set(column.id, column.nullable);
    return mapInputMentions(plan, (e) =>
      replaceAttributes(e, (column) => withNullability(column, nullable.get(column.id) ?? column.nullable)),
    );
  },
};
