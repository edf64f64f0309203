import type { Call } from '../../ir/expression.js';
import { SqlError } from '../../support/errors.js';

export const DEFAULT_ESCAPE = '\\';

export type LikePattern = string | null;

/** The patterns of LIKE ANY and LIKE ALL are not children, so they travel as an option. */
export function patternsOf(call: Call): LikePattern[] {
  const patterns: unknown = JSON.parse(`${call.options?.patterns}`);
  return Array.isArray(patterns) ? patterns.map((pattern) => (typeof pattern === 'string' ? pattern : null)) : [];
}

const ANY_RUN = Symbol('%');
const ANY_ONE = Symbol('_');
type Token = string | typeof ANY_RUN | typeof ANY_ONE;

function tokenize(pattern: string, escapeCharacter: string): Token[] {
  const tokens: Token[] = [];
  const characters = pattern[Symbol.iterator]();
  for (const character of characters) {
    if (character !== escapeCharacter) {
      tokens.push(character === '%' ? ANY_RUN : character === '_' ? ANY_ONE : character);
      continue;
    }
    const next = characters.next().value;
    if (next === undefined) {
      throw new SqlError('INVALID_FORMAT.ESC_AT_THE_END', `The pattern '${pattern}' ends in its escape character.`);
    }
    if (next !== '%' && next !== '_' && next !== escapeCharacter) {
      throw new SqlError('INVALID_FORMAT.ESC_IN_THE_MIDDLE', `The pattern '${pattern}' may not escape '${next}'.`);
    }
    tokens.push(next);
  }
  return tokens;
}

/** Goes back only to the latest `%`, so the time is at most the product of the two lengths. */
export function matchesLike(text: string, pattern: string, escapeCharacter = DEFAULT_ESCAPE): boolean {
  const [characters, tokens] = [[...text], tokenize(pattern, escapeCharacter)];
  let [position, next, afterRun, runEnd] = [0, 0, -1, 0];
  while (position < characters.length) {
    const token = tokens[next];
    if (token === ANY_RUN) [afterRun, runEnd] = [++next, position];
    else if (token === ANY_ONE || token === characters[position]) [position, next] = [position + 1, next + 1];
    else if (afterRun >= 0) [position, next] = [++runEnd, afterRun];
    else return false;
  }
  return tokens.slice(next).every((token) => token === ANY_RUN);
}
