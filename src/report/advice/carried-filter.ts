// Spark gives a shared CTE the OR of its readers' filters, as one condition. If that reads an aggregate or a window, none
// of it gets below them. What the filters imply column by column does, so it is written into the shared body.

import type { Expression } from '../../ir/expression.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { planTree } from '../../ir/plan-tree.js';
import { outputOf } from '../../ir/schema.js';
import { zip } from '../../support/collections.js';
import { conditionOn, covers, limitsOf, NO_LIMITS, type Reader, type Values } from './ranges.js';
import { renamed, testsBelow, type Use } from './readers.js';

export interface CarriedFilter {
  readonly conditions: readonly Expression[];
  readonly text: string;
  /** A reader also limits a column that no table has, so Spark's own OR is unlikely to get down. */
  readonly isNeeded: boolean;
}

/** Whether a filter on the column can move down to some table. With `values`, one that the body leaves more to drop. */
function reachesTable(
  column: number,
  values: Values | undefined,
  body: LogicalPlan,
  bodyOf: (cte: number) => LogicalPlan | undefined,
  reader: Reader,
): boolean {
  const seen = new Set<string>();
  const reaches = (plan: LogicalPlan, id: number): boolean => {
    const tests = { limits: NO_LIMITS, tested: new Set([id]) };
    if (plan.kind === 'Relation') return true;
    if (plan.kind === 'CTERelationRef') {
      const inner = bodyOf(plan.cteId);
      const [source] = inner ? renamed(tests, zip(plan.output, outputOf(inner))).tested : [];
      const key = `${plan.cteId} ${source}`;
      return !!inner && source !== undefined && !seen.has(key) && !!seen.add(key) && reaches(inner, source);
    }
    const condition = plan.kind === 'Filter' || plan.kind === 'Join' ? plan.condition : undefined;
    if (values && condition && covers(values, limitsOf(condition, reader).get(id))) return false;
    // These would add the columns of their own conditions.
    if (plan.kind === 'Filter' || plan.kind === 'Join' || plan.kind === 'WithCTE') {
      const inputs = plan.kind === 'Join' ? [plan.left, plan.right] : [plan.child];
      return inputs.some((input) => outputOf(input).some((own) => own.id === id) && reaches(input, id));
    }
    return planTree
      .children(plan)
      .some((input) => [...testsBelow(plan, input, tests, reader).tested].some((source) => reaches(input, source)));
  };
  return reaches(body, column);
}

export function carriedFilter(
  body: LogicalPlan,
  { limits, tested }: Use,
  bodyOf: (cte: number) => LogicalPlan | undefined,
  reader: Reader,
): CarriedFilter | undefined {
  if (limits.size === 0) return undefined;
  const columns = outputOf(body);
  const names = columns.map(({ name }) => name.toLowerCase());
  const reaching = columns.filter(({ id }) => tested.has(id) && reachesTable(id, undefined, body, bodyOf, reader));
  const parts = reaching.flatMap((column) => {
    const values = limits.get(column.id);
    const name = column.name.toLowerCase();
    if (!values?.ranges.length || names.indexOf(name) !== names.lastIndexOf(name)) return [];
    return reachesTable(column.id, values, body, bodyOf, reader) ? conditionOn(column, values) : [];
  });
  if (parts.length === 0) return undefined;
  return {
    conditions: parts.map(({ condition }) => condition),
    text: parts.map(({ text }) => text).join(' AND '),
    isNeeded: reaching.length < tested.size,
  };
}
