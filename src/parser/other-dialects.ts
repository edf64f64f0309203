// Syntax that other engines accept and Spark does not, with what to write in its place.
import type { Tokens } from './tokens.js';

/** The codes of consecutive tokens, separated by spaces, and the advice. */
const FOREIGN_SYNTAX: readonly (readonly [codes: string, advice: string])[] = [
  ['TOP #', 'Spark has no TOP; end the query with LIMIT.'],
  ['FETCH FIRST', 'Spark has no FETCH; end the query with LIMIT.'],
  ['FETCH NEXT', 'Spark has no FETCH; end the query with LIMIT.'],
  ['LIMIT # , #', 'To skip rows, write LIMIT count OFFSET skipped.'],
  ['* EXCLUDE', 'To leave columns out, write * EXCEPT (names).'],
  ['= ANY ( SELECT', 'Spark has no ANY over a subquery; use IN or EXISTS.'],
  ['ARRAY [', 'Write an array as array(1, 2).'],
  ['AT TIME ZONE', 'Spark has no AT TIME ZONE; use from_utc_timestamp() or convert_timezone().'],
  ["~ '", 'To match a regular expression, write RLIKE.'],
  ['-> >', 'To read JSON, use get_json_object(), or `:` on a VARIANT.'],
];

/** Such syntax is read as names and calls at first, so the parser stops up to this many tokens later. */
const REACH = 4;

/** Where the foreign syntax starts at which the parser stopped, and the advice for it. */
export function foreignSyntax(tokens: Tokens, index: number): [index: number, message: string] | undefined {
  for (let start = index; start >= Math.max(0, index - REACH); start--) {
    const match = FOREIGN_SYNTAX.find(([codes]) =>
      codes.split(' ').every((code, offset) => tokens.get(start + offset).code === code),
    );
    if (match) return [start, match[1]];
  }
  return undefined;
}
