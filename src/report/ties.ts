// Operators whose result depends on the order in which rows happen to arrive.
import { type Attribute, type Expression, isCall } from '../ir/expression.js';
import { isFunction } from '../ir/function-names.js';
import { mentionsOf } from '../ir/properties.js';
import { isAggregate, isPhysical, type PhysicalPlan, type WindowExec } from '../physical/operator.js';
import { operatorOutput } from '../physical/properties/output.js';
import { type Span, spanText } from '../support/source.js';
import { memoize } from '../tree/memo.js';
import { callOf, leftOpen } from './dependencies.js';
import { type AnyPlan, columnsOf, feedersOf, tableOf, workOf } from './executed.js';
import { namesKey, namesVersion } from './names.js';

const definitionsBelow = memoize((input: PhysicalPlan): ReadonlyMap<number, Expression> => {
  const items = feedersOf(input).flatMap((feeder) => (feeder.kind === 'ProjectExec' ? feeder.projectList : []));
  return new Map(items.flatMap((item) => (item.kind === 'Alias' ? [[item.id, item.child]] : [])));
});

/** The columns in `expressions`, each also as it was before a rename. A window reads an expression as `_w0`. */
function columnsBehind(expressions: readonly Expression[], input: PhysicalPlan): Attribute[] {
  const definitions = definitionsBelow(input);
  const columns = new Set(mentionsOf(expressions));
  for (const { id, name } of columns) {
    const definition = definitions.get(id);
    if (definition && (definition.kind === 'Attribute' || /^_w\d+$/.test(name)))
      for (const column of mentionsOf([definition])) columns.add(column);
  }
  return [...columns];
}

const hasKey = (expressions: readonly Expression[], input: PhysicalPlan): boolean =>
  columnsBehind(expressions, input).some(({ name }) => namesKey(name));

/** Whether one table supplies all of a window's partition, and a version for its order. */
function ordersHistory({ partition, order, child }: WindowExec): boolean {
  const versions = columnsBehind(order, child).filter(({ name }) => namesVersion(name));
  if (partition.length === 0 || versions.length === 0) return false;
  const parts = [versions, ...partition.map((key) => columnsBehind([key], child))];
  return feedersOf(child)
    .filter(tableOf)
    .map((scan) => new Set(columnsOf(scan).map(({ id }) => id)))
    .some((supplied) => parts.every((columns) => columns.some(({ id }) => supplied.has(id))));
}

/** The columns that number rows. Tied rows that differ only there were numbered by chance already. */
function numberingsBelow(operator: PhysicalPlan): number[] {
  return feedersOf(operator)
    .flatMap((feeder) => (feeder.kind === 'WindowExec' ? feeder.windowExpressions : []))
    .flatMap((item) => {
      const call = callOf(item);
      return call && isCall(call, 'row_number') ? item.id : [];
    });
}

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

function windowChoice(operator: WindowExec): Choice | undefined {
  const { windowExpressions, partition, order, child, span } = operator;
  const keys = order.map((item) => item.child);
  if (hasKey(keys, child)) return undefined;
  const isHistory = ordersHistory(operator);
  const window = windowExpressions
    .flatMap((item) => (item.kind === 'Alias' && item.child.kind === 'WindowExpression' ? item.child : []))
    .find(({ call }) => {
      const numbers = isCall(call, 'row_number') || isCall(call, 'ntile');
      if (!numbers && !picks(call) && !isCall(call, 'nth_value')) return false;
      // Tied rows that are alike in all that is read of them can change places unseen.
      const open = leftOpen(child, [...partition, ...keys], numbers ? operatorOutput(child) : mentionsOf([call]));
      // An entity and its version are the key of a history, unless its rows have a further one.
      if (isHistory && !hasKey(open, child)) return false;
      const numberings = numbers ? numberingsBelow(child) : [];
      return open.some(({ id }) => !numberings.includes(id));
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
  if (hasKey(grouping, child) && feedersOf(child).some((below) => workOf(below) === 'join')) return undefined;
  const call = functions.find((call) => picks(call) && leftOpen(child, grouping, mentionsOf(call.args)).length > 0);
  if (!call) return undefined;
  // Spark replaces `any_value` by `first`.
  const isReplaced = span && isFunction(call.fn, 'first') && /\bany_value\b/i.test(spanText(span));
  return { call: isReplaced ? 'any_value()' : nameOf(call), kind: 'aggregate', span };
}
