import { missingInput } from '../../src/ir/properties.js';
import { forEachWithSubqueries } from '../../src/ir/subqueries.js';

/** The attributes that some operator reads though no child of it gives them. */
export function unsourcedAttributes(root) {
  const missing = [];
  forEachWithSubqueries(root, (plan) => {
    for (const { name, id } of missingInput(plan)) missing.push(`${name}#${id}`);
  });
  return missing;
}
