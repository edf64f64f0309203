import { mapSame } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { traversal } from '../tree/traversal.js';
import type { Whole } from '../tree/whole.js';
import type {
  Alias,
  And,
  Arithmetic,
  Call,
  CaseWhen,
  Cast,
  Comparison,
  Expression,
  FrameBound,
  If,
  IsNotNull,
  IsNull,
  Not,
  Or,
  SortOrder,
  WindowExpression,
} from './expression.js';

export type Rewrite = (expression: Expression) => Expression;

export function mapOrders(orders: readonly SortOrder[], change: Rewrite): readonly SortOrder[] {
  return mapSame(orders, (order) => {
    const next = change(order);
    if (next.kind !== 'SortOrder') throw internalError(`A rewrite turned a sort order into ${next.kind}.`);
    return next;
  });
}

function mapBranches(e: CaseWhen, change: Rewrite): Expression {
  const branches = mapSame(e.branches, (branch) => {
    const condition = change(branch.condition);
    const value = change(branch.value);
    return condition === branch.condition && value === branch.value ? branch : { condition, value };
  });
  const otherwise = e.otherwise && change(e.otherwise);
  if (branches === e.branches && otherwise === e.otherwise) return e;
  return { kind: 'CaseWhen', branches, otherwise, tags: e.tags } satisfies Whole<CaseWhen>;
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

/**
 * The shape of every kind: its children, in Spark's visiting order. Returns `e` when none changes. This is the hottest
 * function of all, so the commonest kinds go first, and it makes no closure.
 */
export function mapExpressionChildren(e: Expression, change: Rewrite): Expression {
  const { kind } = e;
  switch (kind) {
    case 'Attribute':
    case 'Literal':
      return e;
    case 'Call': {
      const args = mapSame(e.args, change);
      if (args === e.args) return e;
      const { fn, type, options, span, spelling, tags } = e;
      return { kind, fn, args, type, options, span, spelling, tags } satisfies Whole<Call>;
    }
    case 'Alias': {
      const child = change(e.child);
      if (child === e.child) return e;
      const { id, name, nameWithoutIds, qualifier, hasMetadata, tags } = e;
      return { kind, child, id, name, nameWithoutIds, qualifier, hasMetadata, tags } satisfies Whole<Alias>;
    }
    case 'Cast': {
      const child = change(e.child);
      if (child === e.child) return e;
      const { type, mode, zone, explicit, ofCharColumn, tags } = e;
      return { kind, child, type, mode, zone, explicit, ofCharColumn, tags } satisfies Whole<Cast>;
    }
    case 'Comparison':
    case 'And':
    case 'Or':
    case 'Arithmetic': {
      const left = change(e.left);
      const right = change(e.right);
      if (left === e.left && right === e.right) return e;
      const { tags } = e;
      if (kind === 'Comparison') return { kind, operator: e.operator, left, right, tags } satisfies Whole<Comparison>;
      if (kind !== 'Arithmetic') return { kind, left, right, tags } satisfies Whole<And | Or>;
      const { operator, spelling, type, mode } = e;
      return { kind, operator, left, right, spelling, type, mode, tags } satisfies Whole<Arithmetic>;
    }
    case 'IsNotNull':
    case 'IsNull':
    case 'Not': {
      const child = change(e.child);
      return child === e.child ? e : ({ kind, child, tags: e.tags } satisfies Whole<IsNotNull | IsNull | Not>);
    }
    case 'CaseWhen':
      return mapBranches(e, change);
    case 'If': {
      const condition = change(e.condition);
      const whenTrue = change(e.whenTrue);
      const whenFalse = change(e.whenFalse);
      if (condition === e.condition && whenTrue === e.whenTrue && whenFalse === e.whenFalse) return e;
      return { kind, condition, whenTrue, whenFalse, tags: e.tags } satisfies Whole<If>;
    }
    case 'SortOrder':
    case 'InSet':
    case 'GetStructField':
    case 'GetArrayStructFields':
    case 'DynamicPruning': {
      const child = change(e.child);
      return child === e.child ? e : { ...e, child };
    }
    case 'OuterReference':
    case 'BoundReference':
    case 'LambdaVariable':
    case 'CommonRef':
      return e;
    case 'PythonUdf': {
      const args = mapSame(e.args, change);
      return args === e.args ? e : { ...e, args };
    }
    case 'AggregateCall': {
      const args = mapSame(e.args, change);
      const filter = e.filter && change(e.filter);
      return args === e.args && filter === e.filter ? e : { ...e, args, filter };
    }
    case 'In': {
      const child = change(e.child);
      const list = mapSame(e.list, change);
      return child === e.child && list === e.list ? e : { ...e, child, list };
    }
    case 'WindowExpression':
      return mapWindow(e, change);
    case 'ScalarSubquery':
    case 'Exists':
    case 'ListQuery':
    case 'LateralSubquery': {
      const outer = mapSame(e.outer, change);
      const joinCondition = mapSame(e.joinCondition, change);
      return outer === e.outer && joinCondition === e.joinCondition ? e : { ...e, outer, joinCondition };
    }
    case 'InSubquery': {
      const values = mapSame(e.values, change);
      const query = change(e.query);
      if (query.kind !== 'ListQuery') throw internalError(`A rewrite turned the query of IN into ${query.kind}.`);
      return values === e.values && query === e.query ? e : { ...e, values, query };
    }
    case 'DynamicPruningSubquery': {
      const pruningKey = change(e.pruningKey);
      return pruningKey === e.pruningKey ? e : { ...e, pruningKey };
    }
    case 'PlannedSubquery': {
      const values = mapSame(e.values, change);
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
