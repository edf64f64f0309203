// Whether two scans of one table read partitions that have nothing in common.
import { isConstant } from '../functions/core/unknown.js';
import { compare, conjuncts, literal } from '../ir/build.js';
import { semanticEquals } from '../ir/canonical.js';
import type { Expression } from '../ir/expression.js';
import { planText } from '../ir/expression-text.js';
import { typeOf } from '../ir/schema.js';
import { memoize } from '../tree/memo.js';
import { compareValues } from '../types/compare.js';
import { type AnyPlan, feedersOf, scanIn } from './executed.js';

/** `column operator value`. The column's text stands for it, since each scan has ids of its own. */
interface Bound {
  readonly column: string;
  readonly operator: string;
  readonly value: Expression;
}

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

const boundOf = memoize((e: Expression): Bound | undefined => {
  if (e.kind === 'Not') {
    const inner = boundOf(e.child);
    return inner?.operator === '=' ? { ...inner, operator: '!=' } : undefined;
  }
  if (e.kind !== 'Comparison') return undefined;
  const operator = e.operator === '<=>' ? '=' : e.operator;
  if (isConstant(e.right)) return { column: columnText(e.left), operator, value: e.right };
  return isConstant(e.left)
    ? { column: columnText(e.right), operator: MIRRORED[operator] ?? operator, value: e.left }
    : undefined;
});

const columnText = (e: Expression): string => planText(e, { timeZone: 'UTC', showIds: false });

/** The sign of `a - b`, where it is known. */
function order(a: Expression, b: Expression): number | undefined {
  if (a.kind !== 'Literal' || b.kind !== 'Literal') return semanticEquals(a, b) ? 0 : undefined;
  return a.value === null || b.value === null ? undefined : compareValues(a.value, b.value, a.type);
}

/** Whether all that `low` allows lies below all that `high` allows. */
function liesBelow(low: Bound, high: Bound): boolean {
  if (!['<', '<=', '='].includes(low.operator) || !['>', '>=', '='].includes(high.operator)) return false;
  const sign = order(low.value, high.value);
  return sign !== undefined && (sign < 0 || (sign === 0 && (low.operator === '<' || high.operator === '>')));
}

function boundsExclude(a: Bound, b: Bound): boolean {
  if (a.column !== b.column) return false;
  const operators = [a.operator, b.operator].sort().join(' ');
  // Two variables, or two days counted from the clock, are taken to differ.
  if (operators === '= =') return order(a.value, b.value) !== 0;
  return operators === '!= =' ? order(a.value, b.value) === 0 : liesBelow(a, b) || liesBelow(b, a);
}

/** The conditions of which one must hold for `e` to hold, where it is a choice. */
function choicesOf(e: Expression): Expression[] | undefined {
  if (e.kind === 'Or') return [e.left, e.right];
  if (e.kind === 'In') return e.list.map((value) => compare('=', e.child, value));
  return e.kind === 'InSet'
    ? e.values.map((value) => compare('=', e.child, literal(value, typeOf(e.child))))
    : undefined;
}

/** Each choice of one filter is compared with each of the other. */
const MOST_CHOICES = 400;

function excludes(a: Expression, b: Expression): boolean {
  const [ours, theirs] = [choicesOf(a), choicesOf(b)];
  if (ours) return ours.length <= MOST_CHOICES && ours.every((choice) => excludes(choice, b));
  if (theirs) return excludes(b, a);
  if (a.kind === 'And') return conjuncts(a).some((part) => excludes(part, b));
  if (b.kind === 'And') return excludes(b, a);
  const [x, y] = [boundOf(a), boundOf(b)];
  return x !== undefined && y !== undefined && boundsExclude(x, y);
}

function readDisjointPartitions(a: AnyPlan, b: AnyPlan): boolean {
  const [ours = [], theirs = []] = [scanIn(a)?.partitionFilters, scanIn(b)?.partitionFilters];
  return ours.some((x) => theirs.some((y) => excludes(x, y)));
}

/** Of several scans of one table, those that may read what an earlier one has read. */
export function rereading(scans: readonly AnyPlan[]): AnyPlan[] {
  const first: AnyPlan[] = [];
  return scans.filter((scan) => {
    const isNew = first.every((other) => readDisjointPartitions(scan, other));
    if (isNew) first.push(scan);
    return !isNew;
  });
}

/** Whether each of these copies of an operator is fed by other partitions of some table. */
export function workOnDisjointRows(copies: readonly AnyPlan[]): boolean {
  const scans = copies.map((copy) => feedersOf(copy).filter((feeder) => scanIn(feeder)?.partitionFilters.length));
  const isSame = (a: AnyPlan, b: AnyPlan): boolean => scanIn(a)?.table.location === scanIn(b)?.table.location;
  const areApart = (ours: readonly AnyPlan[], theirs: readonly AnyPlan[]): boolean => {
    const pairs = ours.flatMap((a) => theirs.filter((b) => isSame(a, b)).map((b) => [a, b] as const));
    return pairs.length > 0 && pairs.every(([a, b]) => readDisjointPartitions(a, b));
  };
  return scans.every((ours, index) => scans.slice(0, index).every((theirs) => areApart(ours, theirs)));
}
