import { AttributeSet } from '../ir/attribute-set.js';
import type { Expression, OuterReference } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { planHas } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { expressionsOf, planTree } from '../ir/plan-tree.js';
import { inputOf } from '../ir/properties.js';
import { subqueriesOf } from '../ir/subqueries.js';

const isOuterReference = (e: Expression): e is OuterReference => e.kind === 'OuterReference';

/**
 * A column that a CTE's body reads from a query around it: directly, in a subquery, or through another CTE, whose body
 * `bodyOf` gives. Correlation among the body's own relations does not count.
 */
export function escapingReference(
  body: LogicalPlan,
  bodyOf: (cteId: number) => LogicalPlan | undefined,
): OuterReference | undefined {
  const byCte = new Map<number, readonly OuterReference[]>();

  function throughCte(cteId: number): readonly OuterReference[] {
    const known = byCte.get(cteId);
    if (known) return known;
    const other = bodyOf(cteId);
    const found = other ? [...new Set(escaping(other))] : [];
    byCte.set(cteId, found);
    return found;
  }

  function escaping(plan: LogicalPlan): readonly OuterReference[] {
    if (plan.kind === 'CTERelationRef') return throughCte(plan.cteId);
    if (!planHas(plan, 'OuterReference') && !planHas(plan, 'CTERelationRef')) return [];
    const nested = subqueriesOf(plan).flatMap((subquery) => escaping(subquery.plan));
    const input = nested.length > 0 ? AttributeSet.from(inputOf(plan)) : AttributeSet.EMPTY;
    return [
      ...expressionsOf(plan).flatMap((e) => expressionTree.collect(e, isOuterReference)),
      ...nested.filter(({ attribute }) => !input.has(attribute)),
      ...planTree.children(plan).flatMap(escaping),
    ];
  }

  return escaping(body)[0];
}
