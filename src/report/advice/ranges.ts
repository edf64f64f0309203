// The values of a column that a condition lets through, where it compares the column with constants.

import { evaluate, isEvaluable } from '../../functions/core/evaluate.js';
import { andAll, compare, FALSE, orAll } from '../../ir/build.js';
import { mirrored } from '../../ir/canonical.js';
import { type Attribute, type Comparison, type Expression, isCall } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { referencesOf } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { SqlError } from '../../support/errors.js';
import { quoteIfNeeded } from '../../support/names.js';
import { inHost, type Span, spanText } from '../../support/source.js';
import { compareValues } from '../../types/compare.js';
import { type DataType, isDatetime, isExactNumeric, sameType } from '../../types/data-type.js';
import { canUpCast } from '../../types/up-cast.js';
import type { Value } from '../../types/value.js';
import { valueSql } from '../../types/value-text.js';

interface Bound {
  readonly value: Value;
  readonly inclusive: boolean;
  /** SQL of the type that the reader wrote, so that it is coerced as there, whatever the column's real type. */
  readonly text: string;
  readonly written: DataType;
}
interface Range {
  readonly low?: Bound | undefined;
  readonly high?: Bound | undefined;
}
/** The values in any of the ranges, and never NULL. `type` is the column's, or a wider one. */
export interface Values {
  readonly type: DataType;
  readonly ranges: readonly Range[];
}
/** By column id. A column that is absent may have any value. */
export type Limits = ReadonlyMap<number, Values>;

export const NO_LIMITS: Limits = new Map();
const MOST_RANGES = 40;

/** Positive if `a` lets less through than `b`, as a lower bound for `side` 1 and as an upper one for -1. */
function tightness(a: Bound | undefined, b: Bound | undefined, side: 1 | -1, type: DataType): number {
  if (!a || !b) return Number(!!a) - Number(!!b);
  return side * compareValues(a.value, b.value, type) || Number(b.inclusive) - Number(a.inclusive);
}

const isWithin = (a: Range, b: Range, type: DataType): boolean =>
  tightness(a.low, b.low, 1, type) >= 0 && tightness(a.high, b.high, -1, type) >= 0;

function overlap(a: Range, b: Range, type: DataType): Range[] {
  const low = tightness(a.low, b.low, 1, type) >= 0 ? a.low : b.low;
  const high = tightness(a.high, b.high, -1, type) >= 0 ? a.high : b.high;
  const order = low && high ? compareValues(low.value, high.value, type) : -1;
  return order < 0 || (order === 0 && low?.inclusive && high?.inclusive) ? [{ low, high }] : [];
}

export function covers(all: Values, some: Values | undefined): boolean {
  if (!some || !sameType(all.type, some.type)) return false;
  return some.ranges.every((range) => all.ranges.some((other) => isWithin(range, other, all.type)));
}

/** What both allow. */
export function both(a: Limits, b: Limits): Limits {
  if (a.size === 0 || b.size === 0) return a.size === 0 ? b : a;
  const limits = new Map(a);
  for (const [id, values] of b) {
    const { type } = values;
    const other = a.get(id);
    if (!other || !sameType(other.type, type)) limits.set(id, values);
    else
      limits.set(id, { type, ranges: values.ranges.flatMap((x) => other.ranges.flatMap((y) => overlap(x, y, type))) });
  }
  return limits;
}

/** At least what either allows. */
export function either(a: Limits, b: Limits): Limits {
  const limits = new Map<number, Values>();
  for (const [id, { type, ranges }] of a) {
    const other = b.get(id);
    if (!other || !sameType(other.type, type)) continue;
    const added = other.ranges.filter((x) => !ranges.some((y) => isWithin(x, y, type)));
    const all = [...ranges.filter((x) => !added.some((y) => isWithin(x, y, type))), ...added];
    if (all.length <= MOST_RANGES)
      limits.set(id, { type, ranges: all.sort((x, y) => tightness(x.low, y.low, 1, type)) });
  }
  return limits;
}

/** The column that `e` is, perhaps widened to another exact number. */
export function columnIn(e: Expression): Attribute | undefined {
  if (e.kind !== 'Cast') return e.kind === 'Attribute' ? e : undefined;
  const from = typeOf(e.child);
  const widens = !e.explicit && isExactNumeric(from) && isExactNumeric(e.type) && canUpCast(from, e.type);
  return widens ? columnIn(e.child) : undefined;
}

/** A variable's value, or what a template put in, may be another at the next run. */
const isAuthored = (span: Span): boolean => !/[${}]/.test(spanText(span)) && spanText(inHost(span)) === spanText(span);

function isFixed(e: Expression, statement: Span): boolean {
  if (e.kind === 'Cast' || e.kind === 'Arithmetic')
    return expressionTree.children(e).every((operand) => isFixed(operand, statement));
  const span = e.kind === 'Literal' ? e.tags?.span : undefined;
  if (span?.source !== statement.source || span.start < statement.start || span.end > statement.end) return false;
  // Text such as 'today' reads the clock.
  return isAuthored(span) && !/\b(now|today|yesterday|tomorrow)\b/i.test(spanText(span));
}

const uncoerced = (e: Expression): Expression => (e.kind === 'Cast' && !e.explicit ? uncoerced(e.child) : e);

/** What constants are read against: only those in the statement's own text count. */
export interface Reader {
  readonly statement: Span;
  readonly context: Context;
}

function boundOf(e: Expression, inclusive: boolean, { statement, context }: Reader): Bound | undefined {
  if (!isFixed(e, statement) || !isEvaluable(e)) return undefined;
  const original = uncoerced(e);
  const [written, span] = [typeOf(original), original.tags?.span];
  if (!span && !isExactNumeric(written) && written.kind !== 'date') return undefined;
  try {
    const value = evaluate(e, context);
    const text = span ? spanText(span) : valueSql(evaluate(original, context), written, 'UTC');
    return value === null || /[\r\n]|--|\/\*/.test(text) ? undefined : { value, inclusive, text, written };
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

const isPlainlyOrdered = (type: DataType): boolean =>
  isExactNumeric(type) || isDatetime(type) || type.kind === 'boolean' || (type.kind === 'string' && !type.collation);

function compared({ operator, left, right }: Comparison, reader: Reader): Limits {
  if (!columnIn(left) && columnIn(right)) return compared(compare(mirrored(operator), right, left), reader);
  const [column, type] = [columnIn(left), typeOf(left)];
  const bound = column && isPlainlyOrdered(type) && boundOf(right, operator.includes('='), reader);
  if (!column || !bound) return NO_LIMITS;
  const isLow = operator !== '<' && operator !== '<=';
  const range = { low: isLow ? bound : undefined, high: operator.startsWith('>') ? undefined : bound };
  return new Map([[column.id, { type, ranges: [range] }]]);
}

/** What holds of every row for which `e` is true. */
export function limitsOf(e: Expression, reader: Reader): Limits {
  if (e.kind === 'And') return both(limitsOf(e.left, reader), limitsOf(e.right, reader));
  if (e.kind === 'Or') return either(limitsOf(e.left, reader), limitsOf(e.right, reader));
  if (e.kind === 'Comparison') return compared(e, reader);
  if (e.kind === 'In' && e.list.length > 0 && e.list.length <= MOST_RANGES)
    return e.list.map((item) => compared(compare('=', e.child, item), reader)).reduce(either);
  if (e.kind === 'With' && columnIn(e.definition)) {
    const { id, definition } = e;
    const inline = (node: Expression): Expression => (node.kind === 'CommonRef' && node.id === id ? definition : node);
    return limitsOf(expressionTree.transformDown(e.child, inline), reader);
  }
  const replacement = isCall(e, 'between') && e.fn.replacement?.(e, reader.context);
  return replacement ? limitsOf(replacement, reader) : NO_LIMITS;
}

/** Like `limitsOf`, if the limits say all that `e` does: it tests one column, and only against constants. */
export function exactLimitsOf(e: Expression, reader: Reader): Limits | undefined {
  const isExact = (part: Expression): boolean =>
    part.kind === 'And' || part.kind === 'Or'
      ? isExact(part.left) && isExact(part.right)
      : limitsOf(part, reader).size === 1;
  const limits = limitsOf(e, reader);
  return referencesOf(e).size === 1 && limits.size === 1 && isExact(e) ? limits : undefined;
}

/** The condition that a column has one of `values`, as an expression and as SQL. */
export function conditionOn(column: Attribute, { type, ranges }: Values): { condition: Expression; text: string } {
  const name = quoteIfNeeded(column.name);
  const operand: Expression = sameType(column.type, type)
    ? column
    : { kind: 'Cast', child: column, type, mode: 'legacy', zone: 'UTC' };
  const constant = ({ value }: Bound): Expression => ({ kind: 'Literal', value, type });
  const pointOf = ({ low, high }: Range): Bound | undefined =>
    low && high && compareValues(low.value, high.value, type) === 0 ? low : undefined;
  const points = ranges.flatMap((range) => pointOf(range) ?? []);
  if (points.length > 1 && points.length === ranges.length) {
    if (points.every(({ written }) => written.kind === at(points, 0).written.kind)) {
      const text = `${name} IN (${points.map((point) => point.text).join(', ')})`;
      return { condition: { kind: 'In', child: operand, list: points.map(constant) }, text };
    }
  }
  const tests = ranges.map((range) => {
    const { low, high } = range;
    const point = pointOf(range);
    const ends: [Comparison['operator'], Bound | undefined][] = [
      [low?.inclusive ? '>=' : '>', low],
      [high?.inclusive ? '<=' : '<', high],
    ];
    return point
      ? [{ operator: '=' as const, bound: point }]
      : ends.flatMap(([operator, bound]) => (bound ? { operator, bound } : []));
  });
  const options = tests.flatMap(
    (ends) => andAll(ends.map(({ operator, bound }) => compare(operator, operand, constant(bound)))) ?? [],
  );
  const text = tests
    .map((ends) => ends.map(({ operator, bound }) => `${name} ${operator} ${bound.text}`).join(' AND '))
    .join(' OR ');
  return { condition: orAll(options) ?? FALSE, text: tests.length > 1 ? `(${text})` : text };
}
