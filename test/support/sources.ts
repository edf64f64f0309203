import { AttributeSet } from '../../src/ir/attribute-set.js';
import { inputOf, planReferences } from '../../src/ir/properties.js';
import { forEachWithSubqueries } from '../../src/ir/subqueries.js';

/** The attributes that some operator reads though no child of it gives them. */
export function unsourcedAttributes(root) {
  const missing = [];
  forEachWithSubqueries(root, (plan) => {
    for (const { name, id } of planReferences(plan).minus(AttributeSet.from(inputOf(plan))))
      missing.push(`${name}#${id}`);
  });
  return missing;
}
