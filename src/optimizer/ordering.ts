import { ascending } from '../ir/build.js';
import { expressionKey } from '../ir/canonical.js';
import type { Expression, NamedExpression, SortOrder } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { LogicalPlan } from '../ir/plan.js';
import { canEvaluate } from '../ir/properties.js';
import { toAttribute } from '../ir/schema.js';

function renamed(order: readonly SortOrder[], columns: readonly NamedExpression[]): SortOrder[] {
  const aliases = columns.filter((column) => column.kind === 'Alias').toReversed();
  const names = new Map(aliases.map((alias) => [expressionKey(alias.child), toAttribute(alias)]));
  const rename = (e: Expression): Expression => names.get(expressionKey(e)) ?? e;
  return order.map((key) => ({ ...key, child: expressionTree.transformDown(key.child, rename) }));
}

/** The order of the rows within each partition, as far as the logical plan tells. */
export function outputOrdering(plan: LogicalPlan): readonly SortOrder[] {
  switch (plan.kind) {
    case 'Sort':
      return plan.order;
    case 'Range':
      return plan.output.map((id) => ({ ...ascending(id), ascending: plan.step > 0n, nullsFirst: plan.step > 0n }));
    case 'Project': {
      const below = outputOrdering(plan.child);
      const order = below.length > 0 ? renamed(below, plan.projectList) : below;
      const firstLost = order.findIndex((key) => !canEvaluate(key, plan));
      return firstLost < 0 ? order : order.slice(0, firstLost);
    }
    case 'Filter':
    case 'LocalLimit':
    case 'Offset':
    case 'Subquery':
      return outputOrdering(plan.child);
    default:
      return [];
  }
}
