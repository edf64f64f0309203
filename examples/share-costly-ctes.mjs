// Makes Spark's planner share each CTE that joins, aggregates or windows and is read more than once.
//   cte-explain --extension examples/share-costly-ctes.mjs query.sql
import { forEachWithSubqueries, planTree, transformDownWithSubqueries } from 'cte-explain';

const COSTLY = new Set(['Join', 'Aggregate', 'Window']);

function shareCostly(plan) {
  const references = new Map();
  forEachWithSubqueries(plan, (node) => {
    if (node.kind === 'CTERelationRef') references.set(node.cteId, (references.get(node.cteId) ?? 0) + 1);
  });
  // A CTE inside a subquery may read the outer query, and then cannot be shared.
  const topLevel = new Set(planTree.collect(plan, (node) => node.kind === 'CTERelationDef').map(({ id }) => id));
  return transformDownWithSubqueries(plan, (node) => {
    if (node.kind !== 'CTERelationDef' || node.option || !topLevel.has(node.id)) return node;
    const isCostly = planTree.some(node, ({ kind }) => COSTLY.has(kind));
    return isCostly && references.get(node.id) > 1 ? { ...node, forceSkipInline: true } : node;
  });
}

export default function shareCostlyCtes(extensions) {
  extensions.injectPostAnalysisRule(shareCostly);
}
