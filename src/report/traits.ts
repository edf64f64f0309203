// What one copy of a CTE is like, as short phrases that are equal where two copies agree.
import { conjuncts, isTrue, stringLiteral } from '../ir/build.js';
import type { Attribute, Expression, NamedExpression } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { Printer } from '../ir/function-def.js';
import { mentionsOf, referencesOf } from '../ir/properties.js';
import { isPhysical } from '../physical/operator.js';
import { operatorTree } from '../physical/operator-tree.js';
import { operatorOutput } from '../physical/properties/output.js';
import { zip } from '../support/collections.js';
import { positionOf } from '../support/source.js';
import { listed } from '../support/text.js';
import type { DataType } from '../types/data-type.js';
import { type Copy, isForeign } from './copies.js';
import { ancestorsOf, expressionsIn, type Operator, tableOf, workOf } from './executed.js';

const LONGEST_PHRASE = 70;

/** An expression in brief. Whether a subquery is reused is no difference between two filters, so it does not show. */
export function phrase(e: Expression, printer: Printer): string {
  const plain = expressionTree.transformDown(e, (node) =>
    node.kind === 'PlannedSubquery' && node.values.length === 0 ? stringLiteral('(a subquery)') : node,
  );
  const text = printer.print(plain);
  return 'left' in e && text.startsWith('(') ? text.slice(1, -1) : text;
}

/** Shortens a phrase for a message; copies are compared by the whole of it. */
export function clipped(text: string): string {
  return text.length > LONGEST_PHRASE ? `${text.slice(0, LONGEST_PHRASE - 25)} ... ${text.slice(-20)}` : text;
}

/** `the join at line 14`. */
export function workPhrase(operator: Operator): string {
  const span = 'span' in operator ? operator.span : undefined;
  const work = workOf(operator) ?? 'operator';
  return span ? `the ${work} at line ${positionOf(span).line}` : `${/^[aeiou]/.test(work) ? 'an' : 'a'} ${work}`;
}

const isBloomTest = (e: Expression): boolean =>
  expressionTree.some(e, (node) => node.kind === 'Call' && node.fn.name === 'might_contain');
const isPruning = (e: Expression): boolean => e.kind === 'DynamicPruning' || e.kind === 'DynamicPruningSubquery';

function conditionsIn(operator: Operator): readonly Expression[] {
  if (operator.kind === 'FileScanExec') return operator.partitionFilters;
  if (operator.kind === 'InMemoryTableScanExec') return operator.predicates;
  return 'condition' in operator ? conjuncts(operator.condition) : [];
}

export function filtersOf(copy: Copy): Expression[] {
  return copy.operators.flatMap(conditionsIn).filter((e) => !isPruning(e) && !isBloomTest(e));
}

/** Filters that another table supplies as the query runs. */
export function runtimeFiltersIn(operator: Operator): string[] {
  return conditionsIn(operator).flatMap((e) => {
    const names = listed([...referencesOf(e)].map((column) => column.name));
    if (isBloomTest(e)) return [`a bloom filter on ${names}`];
    return isPruning(e) && !(e.kind === 'DynamicPruning' && isTrue(e.child)) ? [`dynamic pruning on ${names}`] : [];
  });
}

/** Limits and joins of the reader that were pushed into the copy. */
export function intrusionsOf(copy: Copy, cte: number): string[] {
  return copy.operators.flatMap((operator) => {
    if ('rank' in operator) return [`top ${operator.limit} of each window`];
    if ('offset' in operator) return [`LIMIT ${operator.limit}`];
    if (operator.kind === 'UnionLoopExec' && operator.loop.limit !== undefined) return [`LIMIT ${operator.loop.limit}`];
    return workOf(operator) === 'join' && isForeign(operator, cte) ? [workPhrase(operator)] : [];
  });
}

/** A column, or each field of it that is read. */
export function leafPaths(name: string, type: DataType): string[] {
  if (type.kind === 'array') return leafPaths(name, type.element);
  if (type.kind === 'map') return leafPaths(name, type.value);
  return type.kind === 'struct'
    ? type.fields.flatMap((field) => leafPaths(`${name}.${field.name}`, field.type))
    : [name];
}

const unaliased = (e: NamedExpression): Expression => (e.kind === 'Alias' ? e.child : e);
const outputNames = (operator: Operator): string[] =>
  isPhysical(operator) ? operatorOutput(operator).map((column) => column.name) : [];

/** From the most telling to the least: values computed, columns read, columns handed on, and their order. */
export const COLUMN_TRAITS: readonly ((copy: Copy, printer: Printer) => string[])[] = [
  (copy, printer) =>
    copy.operators.flatMap((operator) => {
      if ('functions' in operator)
        return operator.functions.map((call) => printer.print({ ...call, mode: 'Complete' }));
      return 'windowExpressions' in operator ? operator.windowExpressions.map(({ name }) => name) : [];
    }),
  (copy) =>
    copy.operators.flatMap((operator) =>
      tableOf(operator) && 'output' in operator
        ? operator.output.flatMap(({ name, type }) => leafPaths(name, type))
        : [],
    ),
  (copy, printer) =>
    copy.operators.flatMap((operator) =>
      'projectList' in operator
        ? operator.projectList
            .map(unaliased)
            .filter((e) => e.kind !== 'Attribute')
            .map((e) => phrase(e, printer))
        : [],
    ),
  (copy) => outputNames(copy.top.operator),
  (copy) => [`(${outputNames(copy.top.operator).join(', ')}), in that order`],
];

/** How an exchange lays out its rows. */
export function layoutOf(operator: Operator, printer: Printer): string[] {
  const keys = (list: readonly Expression[]): string => listed(list.map((key) => phrase(key, printer)));
  if (operator.kind === 'BroadcastExchangeExec') {
    if (operator.mode.kind === 'identity') return ['a broadcast'];
    const columns = operatorOutput(operator);
    const bound = operator.mode.keys.flatMap((key) => expressionTree.collect(key, (e) => e.kind === 'BoundReference'));
    return [`a broadcast keyed by ${listed(bound.map(({ ordinal }) => columns[ordinal]?.name ?? ''))}`];
  }
  if (operator.kind !== 'ShuffleExchangeExec') return [];
  const { partitioning, reason } = operator;
  if (partitioning.kind === 'single') return ['a shuffle into one partition'];
  const count = reason === 'REPARTITION_BY_NUM' ? ` into ${partitioning.count} partitions` : '';
  if (partitioning.kind === 'roundRobin') return [`a round-robin shuffle${count}`];
  const by =
    partitioning.kind === 'hash'
      ? keys(partitioning.keys)
      : `ranges of ${keys(partitioning.order.map((order) => order.child))}`;
  return [`a shuffle by ${by}${count}`];
}

/** The first join or filter of the reader that cannot pass a null in `column`, from which Spark infers `isnotnull`. */
export function nullRejecterOf(column: Attribute, copy: Copy, cte: number): Operator | undefined {
  const tracked = new Set([column.id]);
  const reads = (expressions: readonly Expression[]): boolean =>
    mentionsOf(expressions).some(({ id }) => tracked.has(id));
  const upward = [...copy.operators.toReversed(), ...Array.from(ancestorsOf(copy.top), (run) => run.operator)];
  for (const operator of upward) {
    const tests =
      workOf(operator) === 'join'
        ? expressionsIn(operator)
        : conditionsIn(operator).filter((e) => e.kind !== 'IsNotNull');
    if (reads(tests) && (isForeign(operator, cte) || !copy.operators.includes(operator))) return operator;
    for (const e of expressionsIn(operator)) if (e.kind === 'Alias' && reads([e])) tracked.add(e.id);
    // Spark infers across equal keys, so the cause may lie with the other side of a join in the CTE.
    for (const pair of 'leftKeys' in operator ? zip(operator.leftKeys, operator.rightKeys) : []) {
      if (reads(pair)) for (const { id } of mentionsOf(pair)) tracked.add(id);
    }
    if (operator.kind !== 'UnionExec') continue;
    for (const branch of operatorTree.children(operator)) {
      for (const [from, to] of zip(operatorOutput(branch), operatorOutput(operator)))
        if (tracked.has(from.id)) tracked.add(to.id);
    }
  }
  return undefined;
}
