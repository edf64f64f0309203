// The conditions that a row has met by some point of a plan, and whether one such set follows from another.

import { compare, conjuncts, disjuncts, isNotNull, literal } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isNullIntolerant } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { fingerprint } from '../../tree/fingerprint.js';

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

export function listOf(guards: Guards): Guard[] {
  const seen = new Set([guards]);
  for (const { below } of seen) for (const next of below) seen.add(next);
  return [...seen].flatMap(({ own }) => own);
}

export const holding = (condition: Expression): Guard => ({ key: expressionKey(condition), condition });

export const opaque = (name: string, text: string, parts: readonly Expression[] = []): Guard => ({
  key: fingerprint(`${name} ${text}`, parts.map(expressionKey)),
  name,
});

/** The right side of an AND runs unless the left is false, which is less than its being true. */
export const notFalse = (e: Expression): Guard => opaque('a condition', 'not false', [e]);
export const notTrue = (e: Expression): Guard => opaque('a condition', 'not true', [e]);

/** The tests for NULL that pass wherever `e` has a value. */
export function nullTestsOf(e: Expression): Guard[] {
  const rejects = isNullIntolerant(e) || e.kind === 'In' || e.kind === 'InSet' || e.kind === 'IsNotNull';
  const operands = e.kind === 'In' ? [e.child] : rejects ? expressionTree.children(e) : [];
  return operands.flatMap((operand) => [holding(isNotNull(operand)), ...nullTestsOf(operand)]);
}

function keysImpliedBy({ key, condition }: Guard): number[] {
  return condition ? [key, ...[notFalse(condition), ...nullTestsOf(condition)].map((guard) => guard.key)] : [key];
}

/** The ways in which a condition can be true, if there are several. */
function casesOf(e: Expression | undefined): Expression[] {
  if (e?.kind === 'Or') return disjuncts(e);
  if (e?.kind === 'In') return e.list.map((item) => compare('=', e.child, item));
  return e?.kind === 'InSet' ? e.values.map((value) => compare('=', e.child, literal(value, typeOf(e.child)))) : [];
}

/** Where a row that has met `met` may meet none of `options` in full, the guards that the nearest option lacks. */
export function unmet(met: readonly Guard[], options: readonly (readonly Guard[])[]): Guard[] | undefined {
  let cases = 0;
  const search = (known: ReadonlySet<number>, added: readonly Guard[], open: readonly Guard[]): Guard[] | undefined => {
    const keys = new Set([...known, ...added.flatMap(keysImpliedBy)]);
    const holds = (e: Expression): boolean => conjuncts(e).every((part) => keys.has(expressionKey(part)));
    const lacks = options.map((option) =>
      option.filter(({ key, condition }) => !keys.has(key) && !casesOf(condition).some(holds)),
    );
    const [nearest = []] = lacks.toSorted((a, b) => a.length - b.length);
    if (options.length > 0 && nearest.length === 0) return undefined;
    const wanted = new Set(
      lacks.flat().flatMap((guard) => [guard.key, ...casesOf(guard.condition).flatMap(conjuncts).map(expressionKey)]),
    );
    const helps = (e: Expression): boolean =>
      conjuncts(e).some(
        (part) => keysImpliedBy(holding(part)).some((key) => wanted.has(key)) || casesOf(part).some(helps),
      );
    const pending = [...open, ...added];
    const split = pending.find(({ condition }) => casesOf(condition).some(helps));
    if (!split || cases++ > MOST_CASES) return nearest;
    const rest = pending.filter(({ key }) => key !== split.key);
    for (const each of casesOf(split.condition)) {
      const lacking = search(keys, conjuncts(each).map(holding), rest);
      if (lacking) return lacking;
    }
    return undefined;
  };
  return search(new Set(), met, []);
}
