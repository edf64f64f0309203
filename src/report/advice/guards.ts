// The conditions that a row has met by some point of a plan, and whether one such set follows from another.

import { compare, conjuncts, disjuncts, isNotNull, literal } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isNullIntolerant } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { fingerprint } from '../../tree/fingerprint.js';
import { memoize } from '../../tree/memo.js';

export interface Guard {
  readonly key: number;
  /** Absent for a join, a limit, and a branch that is taken because a condition is not true. */
  readonly condition?: Expression | undefined;
  /** What to call one with no condition. */
  readonly name?: string | undefined;
}

/** A list that shares its tails. */
export interface Guards {
  readonly own: readonly Guard[];
  readonly below: readonly Guards[];
}

export const UNGUARDED: Guards = { own: [], below: [] };
const MOST_CASES = 500;

export const adding = (guards: Guards, own: readonly Guard[]): Guards =>
  own.length > 0 ? { own, below: [guards] } : guards;

export const joined = (a: Guards, b: Guards): Guards =>
  a === UNGUARDED ? b : b === UNGUARDED ? a : { own: [], below: [a, b] };

/** Equal for lists that were built alike, as those of two copies are. */
export const keyOf: (guards: Guards) => number = memoize(({ own, below }: Guards): number =>
  fingerprint('', [...own.map(({ key }) => key), ...below.map(keyOf)]),
);

export function listOf(guards: Guards): Guard[] {
  const seen = new Set([guards]);
  const found = new Map<number, Guard>();
  for (const { own, below } of seen) {
    for (const guard of own) found.set(guard.key, guard);
    for (const next of below) seen.add(next);
  }
  return [...found.values()];
}

export const holding = (condition: Expression): Guard => ({ key: expressionKey(condition), condition });

export const opaque = (name: string, text: string, parts: readonly Expression[] = []): Guard => ({
  key: fingerprint(`${name} ${text}`, parts.map(expressionKey)),
  name,
});

/** The right side of an AND runs unless the left is false, which is less than its being true. */
export const notFalse = (e: Expression): Guard => opaque('a condition', 'not false', [e]);
export const notTrue = (e: Expression): Guard => opaque('a condition', 'not true', [e]);

/** The keys of the tests for NULL that pass wherever `e` has a value. */
export const nullTestsOf: (e: Expression) => readonly number[] = memoize((e: Expression): readonly number[] => {
  const rejects = isNullIntolerant(e) || e.kind === 'InSet' || e.kind === 'IsNotNull';
  const operands = e.kind === 'In' ? [e.child] : rejects ? expressionTree.children(e) : [];
  return operands.flatMap((operand) => [expressionKey(isNotNull(operand)), ...nullTestsOf(operand)]);
});

const keysImpliedBy = memoize((e: Expression): number[] => [expressionKey(e), notFalse(e).key, ...nullTestsOf(e)]);

/** The ways in which a condition can be true, if there are several, each as its conjuncts. */
const casesOf = memoize((e: Expression): Expression[][] => {
  if (e.kind === 'Or') return disjuncts(e).map(conjuncts);
  if (e.kind === 'In') return e.list.map((item) => [compare('=', e.child, item)]);
  return e.kind === 'InSet' ? e.values.map((value) => [compare('=', e.child, literal(value, typeOf(e.child)))]) : [];
});

const casesIn = ({ condition }: Guard): Expression[][] => (condition ? casesOf(condition) : []);

/** Where a row that has met `met` may meet none of `options` in full, the guards that the nearest option lacks. */
export function unmet(met: readonly Guard[], options: readonly (readonly Guard[])[]): Guard[] | undefined {
  let cases = 0;
  const search = (
    open: readonly (readonly Guard[])[],
    known: ReadonlySet<number>,
    added: readonly Guard[],
    unsplit: readonly Guard[],
  ): Guard[] | undefined => {
    const keys = new Set(known);
    for (const { key, condition } of added)
      for (const each of condition ? keysImpliedBy(condition) : [key]) keys.add(each);
    const holds = (parts: readonly Expression[]): boolean => parts.every((part) => keys.has(expressionKey(part)));
    const lacks = open.map((option) => option.filter((guard) => !keys.has(guard.key) && !casesIn(guard).some(holds)));
    const [nearest = []] = lacks.toSorted((a, b) => a.length - b.length);
    if (options.length > 0 && nearest.length === 0) return undefined;
    const wanted = new Set(lacks.flat().flatMap((guard) => [guard.key, ...casesIn(guard).flat().map(expressionKey)]));
    const helps = (parts: readonly Expression[]): boolean =>
      parts.some((part) => keysImpliedBy(part).some((key) => wanted.has(key)) || casesOf(part).some(helps));
    const pending = [...unsplit, ...added].filter((guard) => casesIn(guard).some(helps));
    const [split, ...rest] = pending;
    if (!split || cases++ > MOST_CASES) return nearest;
    for (const parts of casesIn(split)) {
      const lacking = search(lacks, keys, parts.map(holding), rest);
      if (lacking) return lacking;
    }
    return undefined;
  };
  return search(options, new Set(), met, []);
}
