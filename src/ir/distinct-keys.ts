import { distinctBy } from '../support/collections.js';
import { memoize } from '../tree/memo.js';
import { expressionKey } from './canonical.js';
import { equiJoinKeys } from './equi-join.js';
import type { Attribute, Expression, NamedExpression } from './expression.js';
import { ExpressionSet } from './expression-set.js';
import { expressionTree } from './expression-tree.js';
import { isAtMost, maxRows } from './max-rows.js';
import { isDeterministic } from './patterns.js';
import { isLeftExistence, type Join, type LogicalPlan } from './plan.js';
import { outputOf, toAttribute } from './schema.js';

type Keys = readonly ExpressionSet[];

const keyText = (key: ExpressionSet): string => key.items.map(expressionKey).sort().join();

/** The keys that survive a projection, under their old names and their new ones. */
function projected(keys: Keys, columns: readonly NamedExpression[]): Keys {
  if (keys.length === 0) return keys;
  const renamed = new Map<number, Attribute>();
  for (const column of columns) {
    if (column.kind === 'Alias' && isDeterministic(column))
      renamed.set(expressionKey(column.child), toAttribute(column));
  }
  const rename = (e: Expression): Expression =>
    expressionTree.transformDown(e, (node) => renamed.get(expressionKey(node)) ?? node);
  const aliased = renamed.size > 0 ? keys.map((key) => ExpressionSet.from(key.items.map(rename))) : [];
  const output = ExpressionSet.from(columns.map(toAttribute));
  return distinctBy(
    [...aliased, ...keys].filter((key) => key.subsetOf(output)),
    keyText,
  );
}

/** Keeps only the smallest keys. */
function withKey(keys: Keys, added: ExpressionSet): Keys {
  return keys.some((key) => key.subsetOf(added)) ? keys : [...keys.filter((key) => !added.subsetOf(key)), added];
}

/** Whether the join has equality keys, and no two rows of one side agree on them. */
export function isUniqueOnJoinKeys(join: Join, side: 'left' | 'right'): boolean {
  const keys = distinctKeysOf(join[side]);
  if (keys.length === 0) return false;
  const { pairs } = equiJoinKeys(join);
  const joined = ExpressionSet.from(pairs.filter((pair) => !pair.nullSafe).map((pair) => pair[side]));
  return pairs.length > 0 && keys.some((key) => key.subsetOf(joined));
}

function joinKeys(join: Join): Keys {
  const { joinType, left, right } = join;
  if (isLeftExistence(joinType)) return distinctKeysOf(left);
  const keepsLeft = (joinType === 'Inner' || joinType === 'LeftOuter') && isUniqueOnJoinKeys(join, 'right');
  const keepsRight = (joinType === 'Inner' || joinType === 'RightOuter') && isUniqueOnJoinKeys(join, 'left');
  return [...(keepsLeft ? distinctKeysOf(left) : []), ...(keepsRight ? distinctKeysOf(right) : [])];
}

/** Sets of columns on which no two output rows agree. An empty set says that there is at most one row. */
export const distinctKeysOf: (plan: LogicalPlan) => Keys = memoize((plan: LogicalPlan): Keys => {
  switch (plan.kind) {
    case 'Aggregate':
      return projected(withKey(distinctKeysOf(plan.child), ExpressionSet.from(plan.grouping)), plan.aggregates);
    case 'Project':
      return projected(distinctKeysOf(plan.child), plan.projectList);
    case 'Distinct':
      return [ExpressionSet.from(outputOf(plan))];
    case 'Intersect':
    case 'Except':
      return plan.all ? [] : [ExpressionSet.from(outputOf(plan))];
    case 'Join':
      return joinKeys(plan);
    case 'GlobalLimit':
    case 'Offset':
      return isAtMost(maxRows(plan), 1)
        ? outputOf(plan).map((column) => ExpressionSet.from([column]))
        : distinctKeysOf(plan.child);
    case 'Filter':
    case 'LocalLimit':
    case 'Repartition':
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
    case 'Sample':
    case 'Sort':
    case 'Window':
    case 'WithCTE':
      return distinctKeysOf(plan.child);
    default:
      return [];
  }
});
