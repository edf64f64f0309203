import { ascending } from '../ir/build.js';
import { semanticEquals } from '../ir/canonical.js';
import type { Expression, SortOrder } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { LogicalPlan, Project } from '../ir/plan.js';
import { canEvaluate } from '../ir/properties.js';
import { toAttribute } from '../ir/schema.js';
import { at, zip } from '../support/collections.js';

/** One position of an ordering. The rows are sorted by each of `keys`, which are equal. */
interface OrderingKey {
  readonly keys: readonly Expression[];
  readonly ascending: boolean;
  readonly nullsFirst: boolean;
}

const toKey = ({ child, ascending, nullsFirst }: SortOrder): OrderingKey => ({ keys: [child], ascending, nullsFirst });

/** The ways to write `key` over the output of a projection. */
function spellings(key: Expression, plan: Project): Expression[] {
  const aliases = plan.projectList.filter((column) => column.kind === 'Alias');
  const matching = (e: Expression): Expression[] =>
    aliases.filter(({ child }) => semanticEquals(child, e)).map(toAttribute);
  const renamed = expressionTree.transformDown(key, (e) => matching(e)[0] ?? e);
  return [...matching(key), key, renamed].filter((e) => canEvaluate(e, plan));
}

/** How each partition of the plan's output is known to be sorted. */
function orderingOf(plan: LogicalPlan): readonly OrderingKey[] {
  switch (plan.kind) {
    case 'Sort':
      return plan.order.map(toKey);
    case 'Range':
      return [{ ...toKey(ascending(at(plan.output, 0))), ascending: plan.step > 0n, nullsFirst: plan.step > 0n }];
    case 'Filter':
    case 'LocalLimit':
    case 'Offset':
      return orderingOf(plan.child);
    case 'Project': {
      const projected = orderingOf(plan.child).map((order) => ({
        ...order,
        keys: order.keys.flatMap((key) => spellings(key, plan)),
      }));
      const lost = projected.findIndex(({ keys }) => keys.length === 0);
      return lost < 0 ? projected : projected.slice(0, lost);
    }
    default:
      return [];
  }
}

/** Whether each partition of `plan` is known to be in the `required` order already. */
export function isSortedBy(plan: LogicalPlan, required: readonly SortOrder[]): boolean {
  const known = orderingOf(plan);
  return (
    known.length >= required.length &&
    zip(required, known).every(
      ([order, { keys, ascending, nullsFirst }]) =>
        order.ascending === ascending &&
        order.nullsFirst === nullsFirst &&
        keys.some((key) => semanticEquals(key, order.child)),
    )
  );
}

/** The known order of each partition, with one spelling for each key. */
export function outputOrdering(plan: LogicalPlan): SortOrder[] {
  return orderingOf(plan).map(({ keys, ...direction }) => ({ kind: 'SortOrder', child: at(keys, 0), ...direction }));
}
