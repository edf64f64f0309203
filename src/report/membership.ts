import type { PhysicalPlan } from '../physical/operator.js';
import { type AnyPlan, childrenOf, isWritten, originOf, subqueryRootsOf, workOf } from './executed.js';

/**
 * Operators that are not counted with a CTE just because their input is: they belong to its reader, or combine several
 * inputs.
 */
const NOT_INHERITING: ReadonlySet<AnyPlan['kind']> = new Set([
  'AdaptiveSparkPlanExec',
  'CollectLimitExec',
  'DataWritingCommandExec',
  'ExpandExec',
  'RowCommandExec',
  'SubqueryExec',
  'TakeOrderedAndProjectExec',
  'WriteFilesExec',
  'WriteTableExec',
  'MergeRowsExec',
]);

export const staysApart = ({ kind }: AnyPlan): boolean => NOT_INHERITING.has(kind);

export function isAnchor(operator: AnyPlan): boolean {
  const work = workOf(operator);
  return isWritten(operator) || (!!work && work !== 'aggregate' && work !== 'UDF');
}

/**
 * The ids of the CTEs that each operator belongs to, innermost first. Only anchors know theirs. Filters, projections
 * and exchanges move and merge, so they are counted with their input, or else with the operator that reads them.
 */
export function membershipOf(root: PhysicalPlan): Map<AnyPlan, readonly number[]> {
  const members = new Map<AnyPlan, readonly number[]>();
  const fromBelow = (operator: AnyPlan): readonly number[] => {
    const inputs = (operator.kind === 'ReusedExchangeExec' ? [operator.replaced] : childrenOf(operator)).map(fromBelow);
    for (const subquery of subqueryRootsOf(operator)) fromBelow(subquery);
    const inherited = inputs.length === 1 && !staysApart(operator) ? (inputs[0] ?? []) : [];
    const ctes = isAnchor(operator) ? [...new Set(originOf(operator).map((entry) => entry.cte))] : inherited;
    members.set(operator, ctes);
    return ctes;
  };
  const fromAbove = (operator: AnyPlan, reader: readonly number[]): void => {
    if (!isAnchor(operator) && members.get(operator)?.length === 0) members.set(operator, reader);
    for (const child of childrenOf(operator)) fromAbove(child, members.get(operator) ?? []);
    for (const subquery of subqueryRootsOf(operator)) fromAbove(subquery, []);
  };
  fromBelow(root);
  fromAbove(root, []);
  return members;
}
