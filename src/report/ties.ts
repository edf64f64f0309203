// Operators whose result depends on the order in which rows happen to arrive.
import { conjuncts } from '../ir/build.js';
import { type Expression, isCall, type NamedExpression } from '../ir/expression.js';
import { isFunction } from '../ir/function-names.js';
import { isDeterministic } from '../ir/patterns.js';
import { mentionsOf } from '../ir/properties.js';
import { isAggregate, isPhysical, type PhysicalPlan, type WindowExec } from '../physical/operator.js';
import { operatorTree } from '../physical/operator-tree.js';
import { operatorOutput } from '../physical/properties/output.js';
import { zip } from '../support/collections.js';
import { type Span, spanText } from '../support/source.js';
import { type AnyPlan, feedersOf, tableOf, workOf } from './executed.js';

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

const callOf = (item: NamedExpression): Expression | undefined =>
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

/** Whether rows of `input` that agree in `keys` surely agree in `values`. */
function determines(input: PhysicalPlan, keys: readonly Expression[], values: readonly number[]): boolean {
  const known = new Set(bareIds(keys));
  const dependencies = dependenciesBelow(input);
  for (let size = -1; size < known.size; ) {
    size = known.size;
    for (const [from, to] of dependencies) if (from.every((id) => known.has(id))) for (const id of to) known.add(id);
  }
  return values.every((id) => known.has(id));
}

/** No schema tells us of keys, so a column with such a name is taken for one. */
const IDENTIFIER = /(^|_)(id|uuid|guid|key|sk|pk)$|[a-z]I[dD]$/;
const namesIdentifier = (keys: readonly Expression[]): boolean =>
  mentionsOf(keys).some(({ name }) => IDENTIFIER.test(name) || IDENTIFIER.test(name.toLowerCase()));

/** A call that picks among rows. */
export interface Choice {
  readonly call: string;
  readonly kind: 'window' | 'aggregate';
  readonly span: Span | undefined;
}

const picks = (e: Expression): boolean => e.kind === 'AggregateCall' && isFunction(e.fn, 'first', 'last');

function nameOf(call: Expression): string {
  return call.kind === 'Call' || call.kind === 'AggregateCall' ? `${call.spelling ?? call.fn.name}()` : '';
}

function windowChoice({ windowExpressions, partition, order, child, span }: WindowExec): Choice | undefined {
  const keys = order.map((item) => item.child);
  if (namesIdentifier(keys)) return undefined;
  const window = windowExpressions
    .flatMap((item) => (item.kind === 'Alias' && item.child.kind === 'WindowExpression' ? item.child : []))
    .find(({ call }) => {
      const numbers = isCall(call, 'row_number') || isCall(call, 'ntile');
      if (!numbers && !picks(call) && !isCall(call, 'nth_value')) return false;
      // Tied rows that are alike in all that is read of them can change places unseen.
      return !determines(child, [...partition, ...keys], numbers ? outputIds(child) : idsIn([call]));
    });
  return window && { call: nameOf(window.call), kind: 'window', span: window.span ?? span };
}

/** What an operator leaves to chance, unless the rows that it chooses among are known to be alike. */
export function choiceIn(operator: AnyPlan): Choice | undefined {
  // Constants always come in the same order.
  if (!isPhysical(operator) || !feedersOf(operator).some(tableOf)) return undefined;
  if (operator.kind === 'WindowExec') return windowChoice(operator);
  if (!isAggregate(operator)) return undefined;
  const { functions, grouping, child, span } = operator;
  // `GROUP BY id` over a join, with `first(name)`, is the usual way to carry a column along.
  if (namesIdentifier(grouping) && feedersOf(child).some((below) => workOf(below) === 'join')) return undefined;
  const call = functions.find((call) => picks(call) && !determines(child, grouping, idsIn(call.args)));
  if (!call) return undefined;
  // Spark replaces `any_value` by `first`.
  const isReplaced = span && isFunction(call.fn, 'first') && /\bany_value\b/i.test(spanText(span));
  return { call: isReplaced ? 'any_value()' : nameOf(call), kind: 'aggregate', span };
}
