// What stands above each reference to a CTE, in the analyzed plan: which of its rows count, and how they are used.

import { conjuncts } from '../../ir/build.js';
import type { Attribute, Expression, NamedExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isFunction } from '../../ir/function-names.js';
import { maxRows } from '../../ir/max-rows.js';
import { planHas } from '../../ir/patterns.js';
import type { CTERelationRef, Join, LogicalPlan } from '../../ir/plan.js';
import { expressionsOf, planTree } from '../../ir/plan-tree.js';
import { conditionFilters, type Side } from '../../ir/predicates.js';
import { mentionsOf } from '../../ir/properties.js';
import { outputOf } from '../../ir/schema.js';
import { subqueriesOf } from '../../ir/subqueries.js';
import { zip } from '../../support/collections.js';
import { isDrawnSeed } from '../../support/context.js';
import { sameType } from '../../types/data-type.js';
import { randomCallsIn } from './form.js';
import { both, columnIn, either, type Limits, limitsOf, NO_LIMITS, type Reader } from './ranges.js';

export interface Tests {
  /** Rows with other values have no effect on the result. */
  readonly limits: Limits;
  /** The columns that some reader limits, though others may not. */
  readonly tested: ReadonlySet<number>;
}

/** Each text names something above that depends on more than which rows there are. */
export interface Use extends Tests {
  /** It depends on their order. */
  readonly order?: string | undefined;
  /** It picks rows at random, or depends on how they are split into tasks. */
  readonly chance?: string | undefined;
  /** Spark refuses a non-deterministic input there. */
  readonly strict?: string | undefined;
}

export interface Reading extends Use {
  readonly reference: CTERelationRef;
}

const UNTESTED: Tests = { limits: NO_LIMITS, tested: new Set() };

type Pairs = readonly (readonly [from: NamedExpression, to: Attribute])[];

export function renamed({ limits, tested }: Tests, pairs: Pairs): Tests {
  if (tested.size === 0) return UNTESTED;
  const kept = pairs.filter(([from]) => tested.has(from.id));
  const moved = kept.map(([from, to]): Limits => {
    const values = limits.get(from.id);
    return values ? new Map([[to.id, values]]) : NO_LIMITS;
  });
  return { limits: moved.reduce(both, NO_LIMITS), tested: new Set(kept.map(([, to]) => to.id)) };
}

const unchanged = (columns: readonly Expression[]): Pairs =>
  columns.flatMap((column) => (column.kind === 'Attribute' ? [[column, column] as const] : []));

function passedOn(columns: readonly NamedExpression[]): Pairs {
  return columns.flatMap((column) => {
    const source = columnIn(column.kind === 'Alias' ? column.child : column);
    return source ? [[column, source] as const] : [];
  });
}

function testedBy(condition: Expression | undefined, { limits, tested }: Tests, reader: Reader): Tests {
  if (!condition) return { limits, tested };
  const withLimits = (added: Limits): Tests => ({ limits: added, tested: new Set([...tested, ...added.keys()]) });
  const own = withLimits(both(limits, limitsOf(condition, reader)));
  const equal = conjuncts(condition).flatMap((e): Pairs => {
    if (e.kind !== 'Comparison' || e.operator !== '=') return [];
    const { left, right } = e;
    const arePlain = left.kind === 'Attribute' && right.kind === 'Attribute' && sameType(left.type, right.type);
    return arePlain ? zip([left, right], [right, left]) : [];
  });
  return withLimits(both(own.limits, renamed(own, equal).limits));
}

function joinTests(join: Join, side: Side, above: Tests, reader: Reader): Tests {
  const { joinType, condition } = join;
  if (joinType === 'LeftSingle') return UNTESTED;
  // Where an outer join pads a dropped row's partner with NULLs, no limit lets those through either.
  const tests = conditionFilters(joinType, side) ? testedBy(condition, above, reader) : above;
  return renamed(tests, unchanged(outputOf(join[side])));
}

/** The tests that hold of an operator's input, given those above it. */
export function testsBelow(plan: LogicalPlan, input: LogicalPlan, above: Tests, reader: Reader): Tests {
  if (expressionsOf(plan).some((e) => randomCallsIn(e).length > 0)) return UNTESTED;
  switch (plan.kind) {
    case 'Filter':
      return testedBy(plan.condition, above, reader);
    case 'Project':
      return renamed(above, passedOn(plan.projectList));
    case 'Aggregate':
      return renamed(renamed(above, passedOn(plan.aggregates)), unchanged(plan.grouping));
    case 'Window':
      return renamed(above, unchanged(plan.partition));
    case 'Join':
      return joinTests(plan, input === plan.left ? 'left' : 'right', above, reader);
    case 'Union':
    case 'Intersect':
    case 'Except':
      return renamed(above, zip(outputOf(plan), outputOf(input)));
    case 'Generate':
      return renamed(above, unchanged(outputOf(input)));
    case 'SubqueryAlias':
    case 'View':
    case 'ResolvedHint':
    case 'Sort':
    case 'Distinct':
    case 'Repartition':
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
    case 'WithCTE':
      return above;
    default:
      return UNTESTED;
  }
}

function orderBelow(plan: LogicalPlan, above: string | undefined): string | undefined {
  switch (plan.kind) {
    case 'GlobalLimit':
    case 'Offset':
      return 'a LIMIT';
    case 'ScriptTransformation':
      return 'a script';
    case 'Aggregate':
    case 'Window': {
      const calls = expressionsOf(plan).flatMap((e) =>
        expressionTree.collect(e, (node) => node.kind === 'AggregateCall'),
      );
      const call = calls.find(({ fn }) => isFunction(fn, 'first', 'last', 'any_value', 'collect_list', 'listagg'));
      const ranks = plan.kind === 'Window' && plan.order.every(({ child }) => mentionsOf([child]).length === 0);
      return call ? `${call.spelling ?? call.fn.name}()` : ranks && calls.length === 0 ? 'a window' : undefined;
    }
    case 'Sort':
    case 'Join':
    case 'Distinct':
    case 'Intersect':
    case 'Except':
      return undefined;
    default:
      return above;
  }
}

function chanceIn(plan: LogicalPlan): string | undefined {
  if (plan.kind === 'Sample') return 'a TABLESAMPLE';
  const calls = expressionsOf(plan).flatMap(randomCallsIn);
  if (plan.kind === 'Filter') return calls.length > 0 ? 'a random filter' : undefined;
  // With a seed that is drawn anew at each run, no value is promised.
  const call = calls.find(
    (e) => e.kind === 'Call' && !(typeof e.options?.seed === 'bigint' && isDrawnSeed(e.options.seed)),
  );
  return call?.kind === 'Call' ? `${call.spelling ?? call.fn.name}()` : undefined;
}

/** Where a subquery of this operator stands, if Spark takes only a deterministic one there. */
function strictPlace(plan: LogicalPlan, subquery: Expression): string | undefined {
  const holds = (root: Expression): boolean => expressionTree.some(root, (e) => e === subquery);
  const isAggregated = (root: Expression): boolean =>
    expressionTree.some(root, (e) => e.kind === 'AggregateCall' && holds(e));
  if (plan.kind === 'Filter' || plan.kind === 'Project') return undefined;
  if (plan.kind === 'Join') return 'a join condition';
  if (plan.kind === 'LateralJoin') return (maxRows(plan.child) ?? 2n) > 1n ? 'a lateral subquery' : undefined;
  if (plan.kind !== 'Aggregate') return 'a subquery outside WHERE and SELECT';
  return plan.grouping.some(holds) || plan.aggregates.some(isAggregated) ? 'an aggregate' : undefined;
}

/** What the readers of a CTE have in common, over the columns of its `body`. */
export function combined(readings: readonly Reading[], body: LogicalPlan): Use {
  const tests = readings.map((reading) => renamed(reading, zip(reading.reference.output, outputOf(body))));
  return {
    limits: tests.length > 0 ? tests.map(({ limits }) => limits).reduce(either) : NO_LIMITS,
    tested: new Set(tests.flatMap(({ tested }) => [...tested])),
    order: readings.find(({ order }) => order)?.order,
    chance: readings.find(({ chance }) => chance)?.chance,
    strict: readings.find(({ strict }) => strict)?.strict,
  };
}

/** The references that run, by the id of their CTE. */
export function readingsIn(analyzed: LogicalPlan, reader: Reader): Map<number, Reading[]> {
  const readings = new Map<number, Reading[]>();
  const visit = (plan: LogicalPlan, use: Use): void => {
    if (!planHas(plan, 'CTERelationRef')) return;
    if (plan.kind === 'CTERelationRef') {
      readings.set(plan.cteId, [...(readings.get(plan.cteId) ?? []), { ...use, reference: plan }]);
      return;
    }
    if (plan.kind === 'WithCTE') {
      visit(plan.child, use);
      for (const { id, child, stored } of plan.definitions.toReversed()) {
        const own = readings.get(id);
        if (own) visit(child, stored ? UNTESTED : combined(own, child));
      }
      return;
    }
    const chance = use.chance ?? chanceIn(plan);
    const strict = plan.kind === 'RowCommand' ? 'a MERGE, UPDATE or DELETE' : use.strict;
    const order = orderBelow(plan, use.order);
    for (const input of planTree.children(plan))
      visit(input, { ...testsBelow(plan, input, use, reader), order, chance, strict });
    for (const subquery of subqueriesOf(plan))
      visit(subquery.plan, { ...UNTESTED, strict: strict ?? strictPlace(plan, subquery) });
  };
  visit(analyzed, { ...UNTESTED, order: 'the result' });
  return readings;
}
