// Whether an operator yields few rows, whatever the size of the tables below it. Row counts are not known, so a grouping
// is judged by the types and names of its keys.
import { type Attribute, type Expression, isCall } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { isFunction } from '../ir/function-names.js';
import { isLeftExistence } from '../ir/plan.js';
import { mentionsOf } from '../ir/properties.js';
import { rangeLength } from '../ir/range-length.js';
import { fieldOf, typeOf } from '../ir/schema.js';
import { isAggregate, isJoin, isPhysical, type PhysicalPlan } from '../physical/operator.js';
import type { Settings } from '../support/settings/setting.js';
import { memoize } from '../tree/memo.js';
import { isFloating } from '../types/data-type.js';
import { type AnyPlan, childrenOf, columnsOf, expressionsIn, feedersOf, tableOf, workOf } from './executed.js';
import { namesIdentifier, namesKind } from './names.js';
import { isSmall, sourcesOf } from './sizes.js';

const FEW_ROWS = 100_000;
/** The combinations of more keys than this are many, even if each has few values. */
const MOST_KEYS = 4;

function isIdentifier({ name, type }: Attribute): boolean {
  return namesIdentifier(name) || (!namesKind(name) && (isFloating(type) || type.kind.startsWith('timestamp')));
}

const roundsTime = (e: Expression): boolean =>
  e.kind === 'Call' &&
  isFunction(e.fn, 'date_trunc', 'date_format', 'year', 'quarter', 'month', 'weekofyear', 'dayofweek', 'dayofmonth');

/** The name of the field, or the key of the map, that an expression picks. */
function partPicked(e: Expression): string | undefined {
  if (e.kind === 'GetStructField') return fieldOf(e).name;
  const key = isCall(e, 'GetMapValue') ? e.args[1] : undefined;
  return key?.kind === 'Literal' && typeof key.value === 'string' ? key.value : undefined;
}

/** For each key, the columns that decide how many values it has, traced through aliases. A part bears its own name. */
function columnsBehind(keys: readonly Expression[], feeders: readonly AnyPlan[]): Attribute[][] {
  const aliases = feeders.flatMap(expressionsIn).filter((e) => e.kind === 'Alias');
  const definitions = new Map(aliases.map(({ id, child }) => [id, child]));
  const seen = new Set<number>();
  const trace = (e: Expression): Attribute[] => {
    if (['boolean', 'date'].includes(typeOf(e).kind) || roundsTime(e)) return [];
    if (e.kind === 'CaseWhen')
      return [...e.branches.map(({ value }) => value), e.otherwise ?? []].flat().flatMap(trace);
    if (e.kind === 'If') return [e.whenTrue, e.whenFalse].flatMap(trace);
    if (e.kind !== 'Attribute') {
      const [name, columns] = [partPicked(e), expressionTree.children(e).flatMap(trace)];
      return name === undefined ? columns : columns.map((column) => ({ ...column, name, type: typeOf(e) }));
    }
    if (seen.has(e.id)) return [];
    seen.add(e.id);
    const definition = definitions.get(e.id);
    return definition ? trace(definition) : [e];
  };
  return keys.map((key) => {
    seen.clear();
    return trace(key);
  });
}

function areFewKinds(keys: readonly Expression[], feeders: readonly AnyPlan[]): boolean {
  const behind = columnsBehind(keys, feeders);
  // Keys that are taken from one column vary together, and so count once.
  const sources = new Set(behind.map((columns, index) => columns.map(({ id }) => id).join() || index));
  return sources.size <= MOST_KEYS && !behind.flat().some(isIdentifier);
}

/** Whether the rows of `input` have few combinations of `keys`. */
function isCoarse(keys: readonly Expression[], input: PhysicalPlan, settings: Settings): boolean {
  if (keys.length === 0) return true;
  const feeders = feedersOf(input);
  const columns = mentionsOf(keys);
  const suppliesAll = (feeder: AnyPlan): boolean => {
    const ids = new Set(columnsOf(feeder).map(({ id }) => id));
    return columns.every(({ id }) => ids.has(id));
  };
  if (areFewKinds(keys, feeders)) return true;
  // A side of a join that has few rows bounds the keys that it alone supplies.
  const sides = feeders.flatMap((feeder) => (workOf(feeder) === 'join' ? childrenOf(feeder) : []));
  return (
    !feeders.some(({ kind }) => kind === 'UnionExec') &&
    sides.some((side) => suppliesAll(side) && hasFewRows(side, settings))
  );
}

function yieldsFew(operator: AnyPlan, settings: Settings): boolean {
  const isFew = (input: AnyPlan): boolean => hasFewRows(input, settings);
  if (!isPhysical(operator) || tableOf(operator)) return isSmall(operator, settings);
  if (isAggregate(operator)) return isFew(operator.child) || isCoarse(operator.grouping, operator.child, settings);
  if (isJoin(operator) && isLeftExistence(operator.joinType)) return isFew(operator.left);
  switch (operator.kind) {
    case 'CollectLimitExec':
    case 'GlobalLimitExec':
    case 'LocalLimitExec':
    case 'TakeOrderedAndProjectExec':
      return (operator.limit >= 0 && operator.limit <= FEW_ROWS) || isFew(operator.child);
    case 'WindowGroupLimitExec':
      return isFew(operator.child) || isCoarse(operator.partition, operator.child, settings);
    case 'RangeExec':
      return rangeLength(operator.range) <= 10 * FEW_ROWS;
    default:
      return sourcesOf(operator).every(isFew);
  }
}

const testUnder = memoize((settings: Settings) => memoize((operator: AnyPlan) => yieldsFew(operator, settings)));

export function hasFewRows(operator: AnyPlan, settings: Settings): boolean {
  return testUnder(settings)(operator);
}
