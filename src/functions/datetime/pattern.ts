// Datetime patterns such as `yyyy-MM-dd`: Java's letters, less those that Spark forbids.
import { SqlError } from '../../support/errors.js';

export type PatternItem =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'field'; readonly letter: string; readonly count: number }
  | { readonly kind: 'optional'; readonly items: readonly PatternItem[] };

/** The letters that Spark allows, by how often each may be repeated. */
const MOST_REPEATS = new Map(
  Object.entries({ aF: 1, dhKkHmsV: 2, D: 3, GMLQqEzO: 4, XxZ: 5, y: 6, S: 9 }).flatMap(([letters, most]) =>
    Array.from(letters, (letter) => [letter, most] as const),
  ),
);
const FORMAT_ONLY = 'EFqQ';
/** The letters of Spark 2; a pattern that was valid then gets an error that says so. */
const OLD_LETTERS = 'GyYMLwWDdFEuaHkKhmsSzZX';

function invalid(pattern: string, symbol: string): SqlError {
  const message = `'${symbol}' is not allowed in the datetime pattern '${pattern}'.`;
  const letters = pattern.replace(/'[^']*'/g, '').match(/[a-z']/gi) ?? [];
  if (letters.every((letter) => OLD_LETTERS.includes(letter))) {
    return new SqlError('INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION', message);
  }
  if (/^[ec]/.test(symbol))
    return new SqlError('INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN', message);
  const subclass = /^[ABnNp]/.test(symbol) ? 'ILLEGAL_CHARACTER' : 'WITH_SUGGESTION';
  return new SqlError(`INVALID_DATETIME_PATTERN.${subclass}`, message);
}

export function readPattern(pattern: string, purpose: 'format' | 'parse'): readonly PatternItem[] {
  const root: PatternItem[] = [];
  const enclosing: PatternItem[][] = [];
  let items = root;
  for (const [token, quoted, letter] of pattern.matchAll(/'((?:[^']|'')*)'|([a-zA-Z])\2*|./gs)) {
    if (letter) {
      const allowed = purpose === 'parse' && FORMAT_ONLY.includes(letter) ? 0 : (MOST_REPEATS.get(letter) ?? 0);
      if (token.length > allowed) throw invalid(pattern, token);
      items.push({ kind: 'field', letter, count: token.length });
    } else if (token === '[') {
      const section: PatternItem[] = [];
      items.push({ kind: 'optional', items: section });
      enclosing.push(items);
      items = section;
    } else if (token === ']' && enclosing.length > 0) items = enclosing.pop() ?? root;
    else if (/^[\]{}#']$/.test(token)) throw invalid(pattern, token);
    else items.push({ kind: 'text', text: quoted === undefined ? token : quoted.replaceAll("''", "'") || "'" });
  }
  return root;
}
