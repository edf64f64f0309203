import { bitMask, EMPTY_MASK, type Mask, overlaps, union } from '../tree/mask.js';
import { memoize } from '../tree/memo.js';
import { type Comparison, type Expression, holdsPlan } from './expression.js';
import { mapExpressionChildren } from './expression-tree.js';
import type { FunctionName } from './function-names.js';
import { awaitsScan } from './iceberg-table.js';
import { PATTERNS, type Pattern } from './pattern-names.js';
import type { JoinType, LogicalPlan } from './plan.js';
import { expressionsOf, mapPlanChildren } from './plan-tree.js';
import { typeOf } from './schema.js';

const BITS: ReadonlyMap<string, Mask> = new Map(PATTERNS.map((pattern, index) => [pattern, bitMask(index)]));

export function bitOf(pattern: Pattern): Mask {
  const bit = BITS.get(pattern);
  if (!bit) throw new TypeError(`There is no kind of node named '${pattern}'.`);
  return bit;
}

export function maskOf(...patterns: readonly Pattern[]): Mask {
  return patterns.map(bitOf).reduce(union, EMPTY_MASK);
}

const [ATTRIBUTE, LITERAL] = [bitOf('Attribute'), bitOf('Literal')];
const [NULL, BOOLEAN] = [maskOf('Literal', 'NullLiteral'), maskOf('Literal', 'BooleanLiteral')];
const [NONDETERMINISTIC, REPLACEABLE] = [bitOf('Nondeterministic'), bitOf('Replaceable')];

/** The patterns in a list. Most items are bare columns, so their one pattern is added once, at the end. */
function listMask(expressions: readonly Expression[]): Mask {
  let mask = EMPTY_MASK;
  let hasAttribute = false;
  for (let index = 0; index < expressions.length; index++) {
    const e = expressions[index];
    if (e?.kind === 'Attribute') hasAttribute = true;
    else if (e) mask = union(mask, expressionMask(e));
  }
  return hasAttribute ? union(mask, ATTRIBUTE) : mask;
}

/** Whether this node is non-deterministic, whatever its children and subquery plans are. */
export function isRandomItself(e: Expression): boolean {
  if (e.kind === 'Call' || e.kind === 'AggregateCall') return !e.fn.deterministic;
  return e.kind === 'PythonUdf' && !e.deterministic;
}

const callsOf = (pattern: Pattern, ...names: FunctionName[]): [string, Mask][] =>
  names.map((name) => [name, maskOf('Call', pattern)]);

/** These spare the rules about a few functions a walk over every call. */
const CALLS: ReadonlyMap<string, Mask> = new Map([
  ...callsOf('Like', 'like', 'LikeAll', 'LikeAny', 'NotLikeAll', 'NotLikeAny'),
  ...callsOf('CaseConversion', 'upper', 'lower'),
  ...callsOf('DateFormat', 'date_format'),
  ...callsOf('Concat', 'concat'),
  ...callsOf('Coalesce', 'coalesce'),
  ...callsOf('Constructor', 'named_struct', 'array', 'map'),
]);
const [COMPARED_CAST, IDLE_CAST] = [bitOf('ComparedCast'), bitOf('IdleCast')];
const TESTED_PREDICATE = bitOf('TestedPredicate');

const [COMPARISON, IDLE_COMPARISON] = [bitOf('Comparison'), maskOf('Comparison', 'IdleComparison')];

/** A call may equal what replaces it, which can be of any kind. */
function mayBeEqual(a: Expression, b: Expression): boolean {
  if (a.kind === 'Attribute' && b.kind === 'Attribute') return a.id === b.id;
  return a.kind === b.kind || [a, b].some((e) => e.kind === 'Call' && e.fn.replacement !== undefined);
}

const isTruthValue = (e: Expression): boolean => e.kind === 'Literal' && typeof e.value === 'boolean';

function comparisonMask({ left, right }: Comparison): Mask {
  const mask = mayBeEqual(left, right) || isTruthValue(left) || isTruthValue(right) ? IDLE_COMPARISON : COMPARISON;
  return left.kind === 'Cast' || right.kind === 'Cast' ? union(mask, COMPARED_CAST) : mask;
}

/** The patterns of a node itself. */
function nodeMask(e: Expression): Mask {
  const kind = bitOf(e.kind);
  switch (e.kind) {
    case 'Call':
    case 'AggregateCall': {
      const named = (e.kind === 'Call' && CALLS.get(e.fn.name)) || kind;
      const replaced = e.fn.replacement ? union(named, REPLACEABLE) : named;
      return isRandomItself(e) ? union(replaced, NONDETERMINISTIC) : replaced;
    }
    case 'Cast':
      return e.child.kind === 'Cast' || typeOf(e.child).kind === e.type.kind ? union(kind, IDLE_CAST) : kind;
    case 'PythonUdf':
      return isRandomItself(e) ? union(kind, NONDETERMINISTIC) : kind;
    case 'Comparison':
      return comparisonMask(e);
    case 'In':
    case 'InSet':
      return e.child.kind === 'Cast' ? union(kind, COMPARED_CAST) : kind;
    case 'IsNull':
    case 'IsNotNull':
      if (e.child.kind === 'Cast') return union(kind, IDLE_CAST);
      return e.child.kind === 'Comparison' || e.child.kind === 'Not' ? union(kind, TESTED_PREDICATE) : kind;
    default:
      return kind;
  }
}

const innerMask = memoize((e: Expression): Mask => {
  let mask = nodeMask(e);
  if (holdsPlan(e)) mask = union(planMask(e.plan), mask);
  mapExpressionChildren(e, (child) => {
    mask = union(mask, expressionMask(child));
    return child;
  });
  return mask;
});

/** The patterns that occur in an expression, subquery plans included. */
export function expressionMask(e: Expression): Mask {
  if (e.kind === 'Literal') return e.value === null ? NULL : typeof e.value === 'boolean' ? BOOLEAN : LITERAL;
  return e.kind === 'Attribute' ? ATTRIBUTE : innerMask(e);
}

const projectionMask = memoize(listMask);
const operatorMask = memoize((plan: LogicalPlan): Mask => listMask(expressionsOf(plan)));

/** The patterns in one operator's own expressions. */
export function ownExpressionsMask(plan: LogicalPlan): Mask {
  if (plan.kind === 'Project') return projectionMask(plan.projectList);
  if (plan.kind !== 'Filter' && plan.kind !== 'Join') return operatorMask(plan);
  return plan.condition ? expressionMask(plan.condition) : EMPTY_MASK;
}

const UNBUILT_SCAN = maskOf('Relation', 'UnbuiltScan');
const [PROJECT, VIEW_BODY] = [bitOf('Project'), maskOf('Project', 'ViewBody')];
const [JOIN, OUTER_JOIN, SEMI_JOIN] = [bitOf('Join'), maskOf('Join', 'OuterJoin'), maskOf('Join', 'SemiOrAntiJoin')];
const JOINS: Partial<Record<JoinType, Mask>> = {
  LeftOuter: OUTER_JOIN,
  RightOuter: OUTER_JOIN,
  FullOuter: OUTER_JOIN,
  LeftSemi: SEMI_JOIN,
  LeftAnti: SEMI_JOIN,
};

/** The patterns of an operator itself. */
export function kindMask(plan: LogicalPlan): Mask {
  if (plan.kind === 'Project') return plan.tags?.view ? VIEW_BODY : PROJECT;
  if (plan.kind === 'Join') return JOINS[plan.joinType] ?? JOIN;
  return awaitsScan(plan) ? UNBUILT_SCAN : bitOf(plan.kind);
}

/** The patterns that occur in a plan, its expressions and their subqueries included. */
export const planMask: (plan: LogicalPlan) => Mask = memoize((plan: LogicalPlan): Mask => {
  let mask = union(ownExpressionsMask(plan), kindMask(plan));
  mapPlanChildren(plan, (child) => {
    mask = union(planMask(child), mask);
    return child;
  });
  return mask;
});

export function expressionHas(e: Expression, pattern: Pattern): boolean {
  return e.kind === 'Attribute' ? pattern === 'Attribute' : overlaps(expressionMask(e), bitOf(pattern));
}

export function planHas(plan: LogicalPlan, pattern: Pattern): boolean {
  return overlaps(planMask(plan), bitOf(pattern));
}

export function isDeterministic(e: Expression): boolean {
  return e.kind === 'Attribute' || !overlaps(expressionMask(e), NONDETERMINISTIC);
}

export function isDeterministicPlan(plan: LogicalPlan): boolean {
  return !overlaps(planMask(plan), NONDETERMINISTIC);
}

/** Every expression that holds a logical plan. */
export const SUBQUERY_PATTERNS: readonly Pattern[] = [
  'ScalarSubquery',
  'Exists',
  'ListQuery',
  'LateralSubquery',
  'DynamicPruningSubquery',
];
