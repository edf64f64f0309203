// Which columns of an operator's rows fix which others.
import { conjuncts } from '../ir/build.js';
import { type Attribute, type Expression, isCall, type NamedExpression } from '../ir/expression.js';
import { isDeterministic } from '../ir/patterns.js';
import { mentionsOf } from '../ir/properties.js';
import { isAggregate, type PhysicalPlan, type WindowExec } from '../physical/operator.js';
import { operatorTree } from '../physical/operator-tree.js';
import { operatorOutput } from '../physical/properties/output.js';
import { zip } from '../support/collections.js';

/** Rows that agree in the columns `from` agree in the columns `to`. Both are ids. */
type Dependency = readonly [from: readonly number[], to: readonly number[]];

const idsIn = (expressions: readonly Expression[]): number[] => mentionsOf(expressions).map(({ id }) => id);
const outputIds = (operator: PhysicalPlan): number[] => operatorOutput(operator).map(({ id }) => id);

/** The columns that a list of keys fixes, which an expression over a column does not. */
const bareIds = (keys: readonly Expression[]): number[] =>
  keys.flatMap((key) => (key.kind === 'Attribute' || key.kind === 'Alias' ? key.id : []));

function ofAliases(list: readonly NamedExpression[]): Dependency[] {
  return list.flatMap((item): Dependency[] =>
    item.kind === 'Alias' && isDeterministic(item)
      ? [
          [idsIn([item.child]), [item.id]],
          [[item.id], bareIds([item.child])],
        ]
      : [],
  );
}

function ofEquality(left: Expression, right: Expression): Dependency[] {
  return [
    [idsIn([left]), bareIds([right])],
    [idsIn([right]), bareIds([left])],
  ];
}

export const callOf = (item: NamedExpression): Expression | undefined =>
  item.kind === 'Alias' && item.child.kind === 'WindowExpression' ? item.child.call : undefined;

function ofWindow(window: WindowExec): Dependency[] {
  const keys = idsIn([...window.partition, ...window.order]);
  return window.windowExpressions.map((item): Dependency => {
    const call = callOf(item);
    return call && isCall(call, 'row_number')
      ? [[...idsIn(window.partition), item.id], outputIds(window)]
      : [keys, [item.id]];
  });
}

function ownDependencies(operator: PhysicalPlan): Dependency[] {
  if ('projectList' in operator) return ofAliases(operator.projectList);
  if (isAggregate(operator)) return [...ofAliases(operator.results), [bareIds(operator.grouping), outputIds(operator)]];
  if (operator.kind === 'WindowExec') return ofWindow(operator);
  if (operator.kind === 'FilterExec')
    return conjuncts(operator.condition).flatMap((e) =>
      e.kind === 'Comparison' && e.operator === '=' ? ofEquality(e.left, e.right) : [],
    );
  if (!('leftKeys' in operator)) return [];
  // An outer join's unmatched rows have null for the other side's keys.
  const [forward, backward] = [
    ['Inner', 'LeftOuter'].includes(operator.joinType),
    ['Inner', 'RightOuter'].includes(operator.joinType),
  ];
  return zip(operator.leftKeys, operator.rightKeys).flatMap(([left, right]) =>
    ofEquality(left, right).filter((_, index) => (index === 0 ? forward : backward)),
  );
}

/** What holds of one input of a union does not hold of all its rows. */
function dependenciesBelow(operator: PhysicalPlan): Dependency[] {
  if (operator.kind === 'ReusedExchangeExec') return dependenciesBelow(operator.replaced);
  if (operator.kind === 'UnionExec' || operator.kind === 'ExpandExec') return [];
  return [...ownDependencies(operator), ...operatorTree.children(operator).flatMap(dependenciesBelow)];
}

/** Those of `values` in which rows of `input` may differ, though they agree in `keys`. */
export function leftOpen(input: PhysicalPlan, keys: readonly Expression[], values: readonly Attribute[]): Attribute[] {
  const known = new Set(bareIds(keys));
  const dependencies = dependenciesBelow(input);
  for (let size = -1; size < known.size; ) {
    size = known.size;
    for (const [from, to] of dependencies) if (from.every((id) => known.has(id))) for (const id of to) known.add(id);
  }
  return values.filter(({ id }) => !known.has(id));
}
