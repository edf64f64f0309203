import type { PlanNode } from './result.js';

/** Every operator of a plan and of its subqueries, once each, parents first. */
export function flattened(root: PlanNode): PlanNode[] {
  const nodes = new Map([[root.id, root]]);
  // A Map's iterator also reaches the entries that are added while it runs.
  for (const { children, subqueries } of nodes.values()) {
    for (const node of [...children, ...subqueries]) nodes.set(node.id, node);
  }
  return [...nodes.values()];
}
