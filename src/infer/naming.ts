// What the customs of naming say about a column.
import { wordsOf } from '../support/text.js';
import { BOOLEAN, DATE, type DataType, DOUBLE, INT, LONG, TIMESTAMP } from '../types/data-type.js';

const CUSTOMS: readonly (readonly [RegExp, DataType])[] = [
  [/(_id|key|_sk)$/, LONG],
  [/^_(is|has)_/, BOOLEAN],
  [/(_at|_ts|time|timestamp)$/, TIMESTAMP],
  [/(date|_on|_dt)$/, DATE],
  [/_(count|cnt|quantity|qty|year|number|seq)$/, INT],
  [/(amount|_amt|price|cost|total|revenue|profit|balance|_rate|discount|_tax)$/, DOUBLE],
];

export function customaryType(column: string): DataType | undefined {
  const text = `_${wordsOf(column).join('_')}`;
  return CUSTOMS.find(([pattern]) => pattern.test(text))?.[1];
}

/** The `ord` of `ord_total`, or nothing for a name of one word. */
export function prefixOf(column: string): string {
  const [first = '', second] = wordsOf(column);
  return second === undefined ? '' : first;
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<!s)s$/, '');
}

function isSubsequence(letters: string, text: string): boolean {
  let matched = 0;
  for (const letter of text) if (letter === letters[matched]) matched++;
  return matched === letters.length;
}

/** From 0 to 1, how surely `prefix` abbreviates the name of `table`: `oi` or `item` for `order_items`. */
export function abbreviates(prefix: string, table: string): number {
  if (prefix === '') return 0;
  const words = wordsOf(table).map(singular);
  const [first = ''] = words;
  if (prefix === words.map((word) => word[0]).join('')) return prefix.length > 1 ? 1 : 0.7;
  if (singular(prefix) === words.at(-1)) return words.length === 1 ? 1 : 0.8;
  if (first.startsWith(prefix)) return prefix.length > 1 && words.length === 1 ? 0.9 : 0.6;
  if (words.includes(prefix)) return 0.6;
  return prefix.length <= 3 && prefix[0] === first[0] && isSubsequence(prefix, words.join(''))
    ? 0.75 - 0.15 * (words.length - 1)
    : 0;
}
