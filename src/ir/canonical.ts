import { compareText, zip } from '../support/collections.js';
import { createContext } from '../support/context.js';
import { Settings } from '../support/settings/setting.js';
import { fingerprint } from '../tree/fingerprint.js';
import { memoize } from '../tree/memo.js';
import { containsType, type DataType } from '../types/data-type.js';
import { typeText } from '../types/type-text.js';
import { valueKey } from '../types/value.js';
import type { Attribute, CallOptions, Cast, Comparison, Expression, FrameBound } from './expression.js';
import { expressionTree, mapExpressionChildren } from './expression-tree.js';
import type { FunctionDef } from './function-def.js';
import { scanKeyText } from './iceberg-plan.js';
import { oncePerRepeat } from './once.js';
import { isDeterministic } from './patterns.js';
import type { LogicalPlan } from './plan.js';
import { expressionsOf, planTree } from './plan-tree.js';
import { inputOf } from './properties.js';
import { outputOf, typeOf } from './schema.js';
import { sourceText } from './table.js';

type KeyOf = (e: Expression) => number;

const MIRRORED: Readonly<Record<Comparison['operator'], Comparison['operator']>> = {
  '=': '=',
  '<=>': '<=>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

/** The operator that says the same with its operands swapped. */
export function mirrored(operator: Comparison['operator']): Comparison['operator'] {
  return MIRRORED[operator];
}

function optionsText(options: CallOptions): string {
  const entries = Object.entries(options).sort(([a], [b]) => compareText(a, b));
  return entries.map(([name, value]) => `${name}=${valueKey(value)}`).join();
}

// Types, functions and options are shared by many nodes, so their text is hashed once.
const typeKey = memoize((type: DataType): number => fingerprint(typeText(type)));
const functionKey = memoize(({ name }: FunctionDef): number => fingerprint(name));
const optionsKey = memoize((options: CallOptions): number => fingerprint(optionsText(options)));

const NO_OPTIONS = fingerprint('');

const boundText = (bound: FrameBound): string => (typeof bound === 'string' ? bound : '');

const readsZone = ({ child, type }: Cast): boolean => holdsTimestamp(type) || holdsTimestamp(typeOf(child));
const holdsTimestamp = memoize((type: DataType): boolean => containsType(type, ({ kind }) => kind === 'timestamp'));

/** What tells a node from another of its kind with the same children, for the kinds that `computeKey` leaves to it. */
function detail(e: Expression): string {
  switch (e.kind) {
    case 'OuterReference':
      // The id is left out. The enclosing subquery lists its outer columns as children, so its own key covers them.
      return `${e.attribute.name} ${typeText(e.attribute.type)}`;
    case 'Literal':
      return `${typeText(e.type)} ${valueKey(e.value)}`;
    case 'BoundReference':
      return `${e.ordinal} ${typeText(e.type)} ${e.nullable}`;
    case 'Arithmetic':
      return `${e.operator} ${e.mode} ${typeText(e.type)}`;
    case 'InSet':
      return e.values.map(valueKey).sort().join();
    case 'GetStructField':
    case 'GetArrayStructFields':
      return `${e.ordinal}`;
    case 'AggregateCall':
      return `${e.fn.name} ${e.args.length} ${e.distinct} ${e.mode} ${optionsText(e.options ?? {})}`;
    case 'SortOrder':
      return `${e.ascending} ${e.nullsFirst}`;
    case 'WindowExpression':
      return `${e.partition.length} ${e.frame.unit} ${boundText(e.frame.lower)} ${boundText(e.frame.upper)}`;
    case 'ScalarSubquery':
    case 'Exists':
    case 'ListQuery':
    case 'LateralSubquery':
      return `${planKey(e.plan)} ${e.outer.length} ${e.hint}`;
    case 'DynamicPruningSubquery':
      // Spark keeps the ids of the build keys, so two copies of a pruned plan differ.
      return `${planKey(e.plan)} ${e.buildKeys.map(expressionKey)} ${e.keyIndex} ${e.onlyInBroadcast}`;
    case 'PlannedSubquery':
      return `${e.handle.key()}`;
    case 'PythonUdf':
      return `${JSON.stringify([e.name, e.argumentNames, e.partitionIndexes])} ${e.deterministic}`;
    case 'LambdaVariable':
    case 'CommonRef':
      return `${e.id}`;
    default:
      return '';
  }
}

/** Equal for nested uses of one commutative operator, and undefined for any other expression. */
function commutativeFamily(e: Expression): string | undefined {
  if (e.kind === 'And' || e.kind === 'Or') return e.kind;
  if (e.kind === 'Call') return e.fn.commutative ? e.fn.name : undefined;
  return e.kind === 'Arithmetic' && (e.operator === '+' || e.operator === '*') ? e.operator + e.mode : undefined;
}

/** The keys of a node's children, in order unless it is commutative. */
function childKeys(e: Expression, keyOf: KeyOf): number[] {
  const family = commutativeFamily(e);
  const keys: number[] = [];
  const visit = (child: Expression): Expression => {
    if (family && commutativeFamily(child) === family) mapExpressionChildren(child, visit);
    else keys.push(keyOf(child));
    return child;
  };
  mapExpressionChildren(e, visit);
  return family ? keys.sort(ascending) : keys;
}

const ascending = (a: number, b: number): number => a - b;

/** Numbers bound variables by nesting depth, so that the ids they happen to have do not count. */
function withBoundIds(root: Expression): Expression {
  const depths = new Map<number, number>();
  const bind = (id: number): number => {
    if (id >= 0) depths.set(id, -1 - depths.size);
    return depths.get(id) ?? id;
  };
  return expressionTree.transformDown(root, (e) => {
    if (e.kind === 'Lambda') return { ...e, parameters: e.parameters.map((p) => ({ ...p, id: bind(p.id) })) };
    if (e.kind === 'With') return { ...e, id: bind(e.id) };
    return e.kind === 'LambdaVariable' || e.kind === 'CommonRef' ? { ...e, id: depths.get(e.id) ?? e.id } : e;
  });
}

function computeKey(node: Expression, keyOf: KeyOf): number {
  // Spark treats a call as equal to what will replace it: `nvl(a, b)` equals `coalesce(a, b)`.
  if (node.kind === 'Call' && node.fn.replacement && node.fn.deterministic)
    return keyOf(node.fn.replacement(node, createContext(new Settings())));
  const binds =
    (node.kind === 'Lambda' && (node.parameters[0]?.id ?? -1) >= 0) || (node.kind === 'With' && node.id >= 0);
  const e = binds ? withBoundIds(node) : node;
  if (e.kind === 'Comparison') {
    const left = keyOf(e.left);
    const right = keyOf(e.right);
    return left <= right ? fingerprint(e.operator, [left, right]) : fingerprint(MIRRORED[e.operator], [right, left]);
  }
  if (e.kind === 'Call')
    return fingerprint('()', [
      functionKey(e.fn),
      typeKey(e.type),
      e.options ? optionsKey(e.options) : NO_OPTIONS,
      ...childKeys(e, keyOf),
    ]);
  if (e.kind === 'Cast') return fingerprint(readsZone(e) ? e.mode + e.zone : e.mode, [typeKey(e.type), keyOf(e.child)]);
  if (e.kind === 'IsNotNull') return fingerprint('!', [keyOf(e.child)]);
  if (e.kind === 'In') return fingerprint('In', [keyOf(e.child), ...e.list.map(keyOf).sort(ascending)]);
  // An alias counts by its id, so that two aliases of one value differ. `positionalKeys` handles aliases before this.
  const own = e.kind === 'Alias' ? `${e.id}` : detail(e);
  return fingerprint(own ? `${e.kind} ${own}` : e.kind, childKeys(e, keyOf));
}

const innerKey: KeyOf = memoize((e: Expression): number =>
  e.kind === 'OuterReference' ? fingerprint('outer', [e.attribute.id]) : computeKey(e, expressionKey),
);

// A fingerprint is never negative, so columns need none: odd negative keys stand for ids, and even ones for positions.
const idKey = (id: number): number => -1 - 2 * id;
const positionKey = (position: number): number => -2 - 2 * position;

/** Equal for expressions that differ only in names, qualifiers, nullability or the order of commutative operands. */
export function expressionKey(e: Expression): number {
  return e.kind === 'Attribute' ? idKey(e.id) : innerKey(e);
}

/** Like `expressionKey`, with each attribute of `input` known by its position, and aliases by their child alone. */
export function positionalKeys(input: readonly Attribute[]): KeyOf {
  const positions = new Map<number, number>();
  input.forEach((attribute, index) => {
    if (!positions.has(attribute.id)) positions.set(attribute.id, index);
  });
  const keyOf: KeyOf = oncePerRepeat((e) => {
    if (e.kind === 'Alias') return fingerprint('as', [keyOf(e.child)]);
    if (e.kind === 'Literal') return innerKey(e);
    if (e.kind !== 'Attribute') return computeKey(e, keyOf);
    const position = positions.get(e.id);
    return position === undefined ? idKey(e.id) : positionKey(position);
  });
  return (e) => keyOf(e);
}

/** Whether the two always give the same value. Never true of anything non-deterministic. */
export function semanticEquals(a: Expression, b: Expression): boolean {
  if (a.kind !== b.kind && a.kind !== 'Call' && b.kind !== 'Call') return false;
  if (a.kind === 'Attribute' && b.kind === 'Attribute') return a.id === b.id;
  return isDeterministic(a) && (a === b || expressionKey(a) === expressionKey(b));
}

export function sameExpressions(a: readonly Expression[], b: readonly Expression[]): boolean {
  return a.length === b.length && zip(a, b).every(([x, y]) => semanticEquals(x, y));
}

export const typesText = (columns: readonly Attribute[]): string =>
  columns.map((column) => typeText(column.type)).join();

function planDetail(plan: LogicalPlan): string {
  switch (plan.kind) {
    case 'Relation':
      return `${sourceText(plan.table)} ${typesText(plan.output)}${plan.scan ? scanKeyText(plan.scan, plan.output) : ''}`;
    case 'LocalRelation':
      return `${typesText(plan.output)} ${valueKey(plan.rows)}`;
    case 'Range':
      return `${plan.start} ${plan.end} ${plan.step} ${plan.slices}`;
    case 'InMemoryRelation':
      return plan.cached.name;
    case 'Join':
      // Spark keeps the id of an existence flag, so two such joins are equal only as copies of one.
      return `${plan.joinType} ${plan.hint?.left} ${plan.hint?.right} ${plan.exists?.id}`;
    case 'LateralJoin':
    case 'DomainJoin':
      return plan.joinType;
    case 'Aggregate':
      return `${plan.grouping.length}`;
    case 'Expand':
      return `${plan.projections.length}`;
    case 'Generate':
      return `${plan.unrequired} ${plan.outer}`;
    case 'Window':
      return `${plan.windowExpressions.length}`;
    case 'WindowGroupLimit':
      return `${plan.limit}`;
    case 'Sort':
      return `${plan.global}`;
    case 'Intersect':
    case 'Except':
      return `${plan.all}`;
    case 'ScriptTransformation':
      return JSON.stringify([plan.script, plan.output.map(({ type }) => type)]);
    case 'Sample':
      return `${plan.fraction} ${plan.seed}`;
    case 'Repartition':
      return `${plan.partitions} ${plan.shuffle}`;
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
      return `${plan.partitions}`;
    case 'ResolvedHint':
      return plan.strategy;
    case 'CTERelationDef':
      return `${plan.id}`;
    case 'CTERelationRef':
      return `${plan.cteId} ${typesText(plan.output)}`;
    case 'UnionLoop':
      return `${plan.id} ${plan.limit} ${plan.maxDepth}`;
    case 'UnionLoopRef':
      return `${plan.loopId}`;
    case 'InsertIntoFiles':
      return `${plan.table.location} ${plan.overwrite} ${plan.staticPartitions}`;
    default:
      return '';
  }
}

/** Equal for plans that differ only in ids, names and what `expressionKey` ignores. */
export const planKey: (plan: LogicalPlan) => number = memoize((plan: LogicalPlan): number => {
  if (plan.kind === 'SubqueryAlias' || plan.kind === 'View') return planKey(plan.child);
  const input = plan.kind === 'LateralJoin' ? outputOf(plan) : inputOf(plan);
  const expressions = expressionsOf(plan).map(positionalKeys(input));
  const children = planTree.children(plan).map(planKey);
  return fingerprint(`${plan.kind} ${planDetail(plan)}`, [children.length, ...children, ...expressions]);
});

/** Unlike `semanticEquals`, this accepts non-deterministic plans; reuse depends on that. */
export function sameResult(a: LogicalPlan, b: LogicalPlan): boolean {
  return planKey(a) === planKey(b);
}
