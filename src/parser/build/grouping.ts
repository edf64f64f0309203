import { unsupported } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Expr } from '../../syntax/expression.js';
import { setsOf } from '../../syntax/grouping-sets.js';
import type { GroupingSets } from '../../syntax/query.js';
import { isGroupingSets } from '../../syntax/walk.js';
import { invalid } from './errors.js';

type Keys = readonly Expr[];

/** Each key doubles the number of sets. */
const MAX_CUBE_KEYS = 14;

export function rollupOrCube(word: 'ROLLUP ' | 'CUBE ', groups: readonly Keys[], span: Span): GroupingSets {
  if (groups.some((group) => group.length === 0)) throw invalid(`${word}cannot hold an empty set.`, span);
  return { kind: word === 'ROLLUP ' ? 'Rollup' : 'Cube', sets: groups, span };
}

function spelledOut({ kind, sets: groups, span }: GroupingSets): readonly Keys[] {
  if (kind === 'GroupingSets') return groups;
  if (kind === 'Cube' && groups.length > MAX_CUBE_KEYS) {
    throw unsupported(`a CUBE of more than ${MAX_CUBE_KEYS} keys`, span);
  }
  return setsOf(kind, groups);
}

export function sets(elements: readonly (Keys | GroupingSets)[], span: Span): GroupingSets {
  return {
    kind: 'GroupingSets',
    sets: elements.flatMap((element) => ('kind' in element ? spelledOut(element) : [element])),
    span,
  };
}

/** `suffix` is a trailing WITH ROLLUP, WITH CUBE or GROUPING SETS, which applies to all the keys. */
export function keys(
  listed: readonly (Expr | GroupingSets)[],
  suffix: GroupingSets | null,
): readonly (Expr | GroupingSets)[] {
  if (!suffix) return listed;
  const plain = listed.map((key) => {
    if (isGroupingSets(key))
      throw invalid('This cannot be combined with the grouping at the end of the clause.', key.span);
    return key;
  });
  return [suffix.kind === 'GroupingSets' ? { ...suffix, keys: plain } : { ...suffix, sets: plain.map((key) => [key]) }];
}
