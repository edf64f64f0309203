import { mapSame } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { traversal } from '../tree/traversal.js';
import type { Expression, FrameBound, SortOrder, WindowExpression } from './expression.js';

export type Rewrite = (expression: Expression) => Expression;

export function mapOrders(orders: readonly SortOrder[], change: Rewrite): readonly SortOrder[] {
  return mapSame(orders, (order) => {
    const next = change(order);
    if (next.kind !== 'SortOrder') throw internalError(`A rewrite turned a sort order into ${next.kind}.`);
    return next;
  });
}

function mapWindow(e: WindowExpression, change: Rewrite): Expression {
  const mapBound = (bound: FrameBound): FrameBound => (typeof bound === 'string' ? bound : change(bound));
  const call = change(e.call);
  const partition = mapSame(e.partition, change);
  const order = mapOrders(e.order, change);
  const lower = mapBound(e.frame.lower);
  const upper = mapBound(e.frame.upper);
  const frame = lower === e.frame.lower && upper === e.frame.upper ? e.frame : { unit: e.frame.unit, lower, upper };
  const same = call === e.call && partition === e.partition && order === e.order && frame === e.frame;
  return same ? e : { ...e, call, partition, order, frame };
}

/** The shape of every kind: its children, in Spark's visiting order. Returns `e` when none changes. */
export function mapExpressionChildren(e: Expression, change: Rewrite): Expression {
  switch (e.kind) {
    case 'Attribute':
    case 'Literal':
    case 'OuterReference':
    case 'BoundReference':
    case 'LambdaVariable':
    case 'CommonRef':
      return e;
    case 'Alias':
    case 'Cast':
    case 'Not':
    case 'IsNull':
    case 'IsNotNull':
    case 'InSet':
    case 'GetStructField':
    case 'GetArrayStructFields':
    case 'SortOrder':
    case 'DynamicPruning': {
      const child = change(e.child);
      return child === e.child ? e : { ...e, child };
    }
    case 'And':
    case 'Or':
    case 'Comparison':
    case 'Arithmetic': {
      const left = change(e.left);
      const right = change(e.right);
      return left === e.left && right === e.right ? e : { ...e, left, right };
    }
    case 'Call':
    case 'PythonUdf': {
      const args = mapSame(e.args, (arg) => change(arg));
      return args === e.args ? e : { ...e, args };
    }
    case 'AggregateCall': {
      const args = mapSame(e.args, (arg) => change(arg));
      const filter = e.filter && change(e.filter);
      return args === e.args && filter === e.filter ? e : { ...e, args, filter };
    }
    case 'In': {
      const child = change(e.child);
      const list = mapSame(e.list, (item) => change(item));
      return child === e.child && list === e.list ? e : { ...e, child, list };
    }
    case 'If': {
      const condition = change(e.condition);
      const whenTrue = change(e.whenTrue);
      const whenFalse = change(e.whenFalse);
      const same = condition === e.condition && whenTrue === e.whenTrue && whenFalse === e.whenFalse;
      return same ? e : { ...e, condition, whenTrue, whenFalse };
    }
    case 'CaseWhen': {
      const branches = mapSame(e.branches, (branch) => {
        const condition = change(branch.condition);
        const value = change(branch.value);
        return condition === branch.condition && value === branch.value ? branch : { condition, value };
      });
      const otherwise = e.otherwise && change(e.otherwise);
      return branches === e.branches && otherwise === e.otherwise ? e : { ...e, branches, otherwise };
    }
    case 'WindowExpression':
      return mapWindow(e, (child) => change(child));
    case 'ScalarSubquery':
    case 'Exists':
    case 'ListQuery':
    case 'LateralSubquery': {
      const outer = mapSame(e.outer, (item) => change(item));
      const joinCondition = mapSame(e.joinCondition, (item) => change(item));
      return outer === e.outer && joinCondition === e.joinCondition ? e : { ...e, outer, joinCondition };
    }
    case 'InSubquery': {
      const values = mapSame(e.values, (item) => change(item));
      const query = change(e.query);
      if (query.kind !== 'ListQuery') throw internalError(`A rewrite turned the query of IN into ${query.kind}.`);
      return values === e.values && query === e.query ? e : { ...e, values, query };
    }
    case 'DynamicPruningSubquery': {
      const pruningKey = change(e.pruningKey);
      return pruningKey === e.pruningKey ? e : { ...e, pruningKey };
    }
    case 'PlannedSubquery': {
      const values = mapSame(e.values, (item) => change(item));
      return values === e.values ? e : { ...e, values };
    }
    case 'Lambda': {
      const body = change(e.body);
      return body === e.body ? e : { ...e, body };
    }
    case 'With': {
      const child = change(e.child);
      const definition = change(e.definition);
      return child === e.child && definition === e.definition ? e : { ...e, child, definition };
    }
  }
}

/** Walks over an expression. None enters a subquery's plan. */
export const expressionTree = traversal(mapExpressionChildren);
