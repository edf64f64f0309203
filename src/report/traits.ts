// What one copy of a CTE is like, as short phrases that are equal where two copies agree.

import type { CteDeclaration } from '../cte/decision.js';
import { conjuncts, isTrue, stringLiteral } from '../ir/build.js';
import type { Attribute, Expression, NamedExpression } from '../ir/expression.js';
import { isCall } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { Printer } from '../ir/function-def.js';
import { expressionHas } from '../ir/patterns.js';
import { mentionsOf, referencesOf } from '../ir/properties.js';
import { rewriteDown } from '../ir/pruned-walks.js';
import { substitute } from '../ir/substitute.js';
import { zip } from '../support/collections.js';
import type { Span } from '../support/source.js';
import { listed } from '../support/text.js';
import { memoize } from '../tree/memo.js';
import type { DataType } from '../types/data-type.js';
import { callName, callsIn } from './calls.js';
import { type Copy, isForeign } from './copies.js';
import { type AnyPlan, ancestorsOf, columnsOf, expressionsIn, feedersOf, scanIn, tableOf, workOf } from './executed.js';
import { lineSeenFrom, quoted } from './lines.js';

const LONGEST_PHRASE = 70;

/** What follows this in a phrase counts when copies are compared, but is not shown. */
const HIDDEN = '\0';

/** Tells apart phrases that read alike but hold different subqueries. */
function subqueryMark(e: Expression): string {
  if (!expressionHas(e, 'PlannedSubquery')) return '';
  const keys = expressionTree.collect(e, (node) => node.kind === 'PlannedSubquery').map(({ handle }) => handle.key());
  return keys.length > 0 ? `${HIDDEN}${keys}` : '';
}

/** An expression in brief. Whether a subquery is reused is no difference between two filters, so it does not show. */
function phrase(e: Expression, printer: Printer): string {
  const plain = rewriteDown(e, 'PlannedSubquery', (node) =>
    node.kind === 'PlannedSubquery' && node.values.length === 0 ? stringLiteral('(a subquery)') : node,
  );
  const text = printer.print(plain);
  return ('left' in e && text.startsWith('(') ? text.slice(1, -1) : text) + subqueryMark(e);
}

/** What the columns that are merely renamed, or that Spark named, stand for below an operator. */
const definitionsBelow = memoize((top: AnyPlan): ReadonlyMap<number, Expression> => {
  const definitions = new Map<number, Expression>();
  for (const operator of feedersOf(top).reverse()) {
    const aliases = 'projectList' in operator ? operator.projectList.filter((e) => e.kind === 'Alias') : [];
    const defined: [NamedExpression, Expression][] = [
      ...aliases
        .filter(({ name, child }) => child.kind === 'Attribute' || name.startsWith('_'))
        .map((alias): [NamedExpression, Expression] => [alias, alias.child]),
      ...('udfs' in operator ? zip(operator.results, operator.udfs) : []),
    ];
    for (const [{ id }, value] of defined) definitions.set(id, substitute(value, definitions));
  }
  return definitions;
});

/** The CTEs of a chain have the same copies, and so ask for the same phrases. */
const phrasesBy = memoize((_: Printer) => memoize((_: AnyPlan) => new Map<Expression, string>()));

/** Like `phrase`, in words that do not depend on where in a copy the columns happen to be renamed. */
export function phraseBelow(top: AnyPlan, e: Expression, printer: Printer): string {
  const known = phrasesBy(printer)(top);
  const text = known.get(e) ?? phrase(substitute(e, definitionsBelow(top)), printer);
  known.set(e, text);
  return text;
}

/** A phrase as a message shows it. */
export function shown(trait: string): string {
  const [text = ''] = trait.split(HIDDEN);
  return text.length > LONGEST_PHRASE ? `${text.slice(0, LONGEST_PHRASE - 25)} ... ${text.slice(-20)}` : text;
}

export const spanOf = (operator: AnyPlan): Span | undefined => ('span' in operator ? operator.span : undefined);

/** Where the SQL has a filter, or a part of it. */
export const writtenAt = (filter: Expression): Span | undefined =>
  filter.tags?.written?.span ??
  (filter.kind === 'Not' || filter.kind === 'Or'
    ? expressionTree.children(filter).map(writtenAt).find(Boolean)
    : undefined);

const LONGEST_FILTER = 50;

/** A filter in the user's words where those are known and few, else in Spark's, else by where or what it tests. */
export function filterText(filter: Expression, trait: string, home: Span): string {
  const span = filter.tags?.written?.span;
  const own = span && !(filter.tags?.inferred && filter.kind === 'IsNotNull') ? quoted(span) : undefined;
  const text = shown(trait);
  const [first, second] = new Set(mentionsOf([filter]).map(({ name }) => name));
  const columns = listed([first ?? [], second ?? []].flat());
  // Spark infers this from a generator.
  if (!span && filter.kind === 'Comparison' && isCall(filter.left, 'size')) return `${columns} being not empty`;
  if (own ?? text.length <= LONGEST_FILTER) return own ?? text;
  if (filter.kind === 'IsNotNull') return `a null test on ${columns}`;
  const place = writtenAt(filter);
  return place ? `the condition at ${lineSeenFrom(place, home)}` : `a condition${columns && ` on ${columns}`}`;
}

const isBloomTest = memoize((e: Expression): boolean =>
  expressionTree.some(e, (node) => isCall(node, 'might_contain')),
);
const isPruning = (e: Expression): boolean => e.kind === 'DynamicPruning' || e.kind === 'DynamicPruningSubquery';

function conditionsIn(operator: AnyPlan): readonly Expression[] {
  const scan = scanIn(operator);
  if (scan) return scan.partitionFilters;
  if (operator.kind === 'InMemoryTableScanExec') return operator.predicates;
  return 'condition' in operator ? conjuncts(operator.condition) : [];
}

export function filtersOf(copy: Copy): Expression[] {
  return copy.operators.flatMap(conditionsIn).filter((e) => !isPruning(e) && !isBloomTest(e));
}

/** Filters that another table supplies as the query runs. */
export function runtimeFiltersIn(operator: AnyPlan): string[] {
  return conditionsIn(operator).flatMap((e) => {
    const names = (): string => listed([...referencesOf(e)].map((column) => column.name)) + subqueryMark(e);
    if (isBloomTest(e)) return [`a bloom filter on ${names()}`];
    return isPruning(e) && !(e.kind === 'DynamicPruning' && isTrue(e.child)) ? [`dynamic pruning on ${names()}`] : [];
  });
}

/** Limits and joins of the reader that were pushed into the copy, with where the SQL has them. */
export function intrusionsOf(copy: Copy, cte: CteDeclaration): Map<string, Span | undefined> {
  const phraseOf = (operator: AnyPlan): string | undefined => {
    if ('rank' in operator) return `top ${operator.limit} of each window`;
    if ('offset' in operator) return `LIMIT ${operator.limit}`;
    if (operator.kind === 'UnionLoopExec' && operator.loop.limit !== undefined) return `LIMIT ${operator.loop.limit}`;
    if (workOf(operator) !== 'join' || !isForeign(operator, cte.id)) return undefined;
    const span = spanOf(operator);
    return span ? `the join at ${lineSeenFrom(span, cte.span)}` : 'a join';
  };
  return new Map(
    copy.operators.flatMap((operator): [string, Span | undefined][] => {
      const text = phraseOf(operator);
      return text ? [[text, workOf(operator) === 'join' ? spanOf(operator) : undefined]] : [];
    }),
  );
}

/** Each random call or sample that has a seed, with that seed. */
export function seedsOf({ operators }: Copy): string[] {
  return operators.flatMap((operator) => {
    if (operator.kind === 'SampleExec') return `TABLESAMPLE${HIDDEN}${operator.seed}`;
    return callsIn(expressionsIn(operator)).flatMap((call) =>
      call.kind === 'Call' && call.options?.seed !== undefined ? `${callName(call)}${HIDDEN}${call.options.seed}` : [],
    );
  });
}

/** Each operator of a copy with its expressions, for copies that differ in none of the usual ways. */
export function stepsOf({ operators }: Copy, printer: Printer): string[] {
  return operators
    .filter(({ kind }) => kind !== 'ReusedExchangeExec')
    .map((operator) => {
      const expressions = expressionsIn(operator).map((e) => phrase(e, printer));
      return `${operator.kind.replace(/Exec$/, '')}${HIDDEN}${expressions}`;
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
const outputNames = (operator: AnyPlan): string[] => columnsOf(operator).map((column) => column.name);

export type Traits = (copy: Copy, printer: Printer) => string[];

/**
 * Ways in which copies may differ, the most telling first: the values that a copy computes, then the columns that it
 * reads.
 */
export const READ_COLUMNS: readonly Traits[] = [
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
];

/**
 * More such ways: the expressions that a copy projects, the columns that it hands on, their aliases, and their order.
 */
export const PASSED_COLUMNS: readonly Traits[] = [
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
  (copy) =>
    copy.operators
      .flatMap((operator) => ('projectList' in operator ? operator.projectList : []))
      .flatMap((e) => (e.kind === 'Alias' && e.child.kind === 'Attribute' ? [`${e.child.name} AS ${e.name}`] : [])),
  (copy) => [`(${outputNames(copy.top.operator).join(', ')}), in that order`],
];

/** How an exchange lays out its rows. */
export function layoutOf(operator: AnyPlan, printer: Printer): string[] {
  const keys = (list: readonly Expression[]): string => listed(list.map((key) => phraseBelow(operator, key, printer)));
  if (operator.kind === 'BroadcastExchangeExec') {
    if (operator.mode.kind === 'identity') return ['a broadcast'];
    const columns = columnsOf(operator);
    const bound = operator.mode.keys.flatMap((key) => expressionTree.collect(key, (e) => e.kind === 'BoundReference'));
    return [`a broadcast keyed by ${keys(bound.flatMap(({ ordinal }) => columns[ordinal] ?? []))}`];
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

/** What a join tests of the sides whose unmatched rows it drops. */
function nullRejectingTests(join: AnyPlan): readonly Expression[] {
  if (!('joinType' in join) || !('left' in join)) return [];
  const dropsLeft = ['Inner', 'Cross', 'LeftSemi', 'RightOuter'].includes(join.joinType);
  const dropsRight = !['RightOuter', 'FullOuter'].includes(join.joinType);
  const kept = new Set(
    [...(dropsLeft ? [] : columnsOf(join.left)), ...(dropsRight ? [] : columnsOf(join.right))].map(({ id }) => id),
  );
  return mentionsOf(expressionsIn(join)).filter(({ id }) => !kept.has(id));
}

/** The first join outside the CTE that cannot pass a null in `column`, from which Spark infers `isnotnull`. */
export function nullRejecterOf(column: Attribute, copy: Copy, cte: number): AnyPlan | undefined {
  const tracked = new Set([column.id]);
  const reads = (expressions: readonly Expression[]): boolean =>
    mentionsOf(expressions).some(({ id }) => tracked.has(id));
  for (const operator of [
    ...copy.operators.toReversed(),
    ...Array.from(ancestorsOf(copy.top), (run) => run.operator),
  ]) {
    if (isForeign(operator, cte) && reads(nullRejectingTests(operator))) return operator;
    const aliases = workOf(operator) === 'window' ? [] : expressionsIn(operator).filter((e) => e.kind === 'Alias');
    for (const alias of aliases) if (reads([alias])) tracked.add(alias.id);
    // Spark infers across equal keys, so the cause may lie with the other side of a join in the CTE.
    for (const pair of 'leftKeys' in operator ? zip(operator.leftKeys, operator.rightKeys) : []) {
      if (reads(pair)) for (const { id } of mentionsOf(pair)) tracked.add(id);
    }
    for (const branch of 'children' in operator ? operator.children : []) {
      for (const [from, to] of zip(columnsOf(branch), columnsOf(operator)))
        if (tracked.has(from.id)) tracked.add(to.id);
    }
  }
  return undefined;
}
