import type { CteDeclaration } from '../cte/decision.js';
import { logicalNodeText } from '../explain/logical-text.js';
import { operatorArguments, operatorName } from '../explain/operator-text.js';
import type { Printer } from '../ir/function-def.js';
import { isPhysical, type PhysicalPlan } from '../physical/operator.js';
import { partition } from '../support/collections.js';
import { positionOf } from '../support/source.js';
import { typeText } from '../types/type-text.js';
import { type AnyPlan, childrenOf, columnsOf, subqueryRootsOf, tableName, tableOf } from './executed.js';
import type { PlanNode } from './result.js';

function textOf(operator: AnyPlan, printer: Printer): Pick<PlanNode, 'operator' | 'arguments'> {
  if (isPhysical(operator))
    return {
      operator:
        operator.kind === 'BatchScanExec'
          ? 'BatchScan'
          : operator.kind === 'FileScanExec' && !operator.hiveColumns
            ? 'FileScan'
            : operatorName(operator),
      arguments: operatorArguments(operator, printer),
    };
  return { operator: operator.kind, arguments: logicalNodeText(operator, printer).slice(operator.kind.length + 1) };
}

/** The plan as data. Ids count from 0, parents first, and subqueries after children. */
export function planNodes(
  root: PhysicalPlan,
  ctesOf: (operator: AnyPlan) => readonly CteDeclaration[],
  printer: Printer,
): PlanNode {
  // A reuse may point forward, so ids are dealt out first.
  const ids = new Map<AnyPlan, number>();
  let count = 0;
  const number = (operator: AnyPlan): void => {
    if (!ids.has(operator)) ids.set(operator, count);
    count++;
    for (const next of [...childrenOf(operator), ...subqueryRootsOf(operator)]) number(next);
  };
  number(root);
  count = 0;
  const nodeOf = (operator: AnyPlan): PlanNode => {
    const table = tableOf(operator);
    const reuses = 'target' in operator ? ids.get(operator.target) : undefined;
    const [views, ctes] = partition(ctesOf(operator), ({ view }) => view !== undefined);
    return {
      id: count++,
      ...textOf(operator, printer),
      output: columnsOf(operator).map(({ name, type, nullable }) => ({ name, type: typeText(type), nullable })),
      ...('stage' in operator && operator.stage !== undefined && { codegenStage: operator.stage }),
      ...(table && { table: tableName(table) }),
      ctes: ctes.map(({ name, span }) => ({ name, line: positionOf(span).line })),
      ...(views.length > 0 && { views: views.map(({ name }) => name) }),
      ...(reuses !== undefined && { reuses }),
      children: childrenOf(operator).map(nodeOf),
      subqueries: subqueryRootsOf(operator).map(nodeOf),
    };
  };
  return nodeOf(root);
}
