import { SqlError } from '../support/errors.js';
import { nearNames } from '../support/suggest.js';
import type { Expectation } from './generated.js';
import { COMMON_KEYWORDS, needsBy } from './keywords.js';
import { JINJA, STRAY, type Token, UNCLOSED } from './lexer.js';
import { startsStatement } from './missing-semicolon.js';
import { foreignSyntax } from './other-dialects.js';
import type { Tokens } from './tokens.js';

const CONDITION = 'PARSE_SYNTAX_ERROR';
/** Each of these covers the tokens that it may start with, so the first that applies is enough. */
const SUMMARIES = ['a statement', 'an expression', 'a table', 'a data type', 'a query', 'a unit such as DAY'];
/** Tokens that finish a construct. Among many possible tokens, these are the ones that went missing. */
const CLOSERS = ['AS', 'THEN', 'END', 'PRECEDING', 'FOLLOWING', ']', '*/', ')'];
const CLAUSE_ORDER = ['SELECT', 'FROM', 'WHERE', 'GROUP', 'HAVING', 'QUALIFY', 'ORDER', 'LIMIT', 'OFFSET'];
/** A keyword after a stray comma is read as a name, so the parser stops up to this many tokens later. */
const COMMA_REACH = 8;

/** Throws for text that cannot be SQL whatever surrounds it. */
export function checkTokens(tokens: Tokens): void {
  const token = tokens.list.find(({ code }) => code === JINJA || code === UNCLOSED);
  if (!token) return;
  const span = tokens.spanOf({ ...token, end: token.start + 1 });
  if (token.code === JINJA) {
    const advice = 'Run `dbt compile` in its project, and explain it again.';
    throw new SqlError(CONDITION, `This is a Jinja template, not SQL yet. ${advice}`, span);
  }
  if (token.text.startsWith('/'))
    throw new SqlError('UNCLOSED_BRACKETED_COMMENT', 'This comment is never closed.', span);
  const what = token.text.startsWith('`') ? 'quoted name' : token.text.startsWith('$') ? 'function body' : 'string';
  throw new SqlError(CONDITION, `This ${what} is never closed.`, span);
}

function shown(token: Token): string {
  if (token.code === '') return 'the end of the statement';
  const text = token.text.length > 30 ? `${token.text.slice(0, 30)}…` : token.text;
  return token.code === "'" || text.startsWith('`') ? text.replace(/\s/g, ' ') : `\`${text}\``;
}

function oneOf(choices: readonly string[]): string {
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : choices.join('');
}

function literalsOf(expected: readonly Expectation[]): string[] {
  return [...new Set(expected.flatMap((item) => (item.type === 'literal' ? [item.text.trim()] : [])))];
}

/** A few words for what could have come next, or nothing when too much could. */
function expectedText(expected: readonly Expectation[]): string {
  const named = [...new Set(expected.flatMap((item) => (item.type === 'other' ? [item.description] : [])))];
  const mayEnd = expected.some((item) => item.type === 'end');
  const summary = SUMMARIES.find((description) => named.includes(description));
  if (summary && !mayEnd) return summary;
  const literals = literalsOf(expected).filter((text) => text !== 'IDENTIFIER (');
  const quote = (text: string): string => (/^\w/.test(text) ? text : `\`${text}\``);
  if (mayEnd) return '';
  if (literals.length + named.length <= 5) return oneOf([...named, ...literals.map(quote)]);
  // Where a comma may follow, AS would only begin an alias.
  const closers = CLOSERS.filter((text) => literals.includes(text) && !(text === 'AS' && literals.includes(',')));
  return oneOf((closers.length > 0 && literals.includes(',') ? [',', ...closers] : closers).map(quote));
}

function trailingComma(tokens: Tokens, index: number): number | undefined {
  for (let comma = index - 1; comma >= Math.max(0, index - COMMA_REACH); comma--) {
    if (tokens.get(comma).code !== ',') continue;
    const next = tokens.get(comma + 1).code;
    if (next === '' || next === ')' || CLAUSE_ORDER.includes(next)) return comma;
  }
  return undefined;
}

/** Finds a clause that stands after one that it should precede. */
function misplacedClause(tokens: Tokens, index: number): [index: number, message: string] | undefined {
  const rank = CLAUSE_ORDER.indexOf(tokens.get(index).code);
  let depth = 0;
  for (let before = index - 1; rank > 0 && before >= 0 && depth >= 0; before--) {
    const { code } = tokens.get(before);
    depth += code === ')' ? 1 : code === '(' ? -1 : 0;
    if (depth > 0) continue;
    if (code === 'SELECT' || code === '|>') break;
    if (CLAUSE_ORDER.indexOf(code) > rank) {
      const clause = (word: string): string => (needsBy(word) ? `${word} BY` : word);
      return [index, `${clause(tokens.get(index).code)} must come before ${clause(code)}.`];
    }
  }
  return undefined;
}

function misspelling(token: Token, keywords: readonly string[]): string | undefined {
  if (!/^[A-Z]{3,}$/.test(token.code) || keywords.includes(token.code)) return undefined;
  const letters = (word: string): string => [...word].sort().join('');
  const swapped = keywords.find((keyword) => letters(keyword) === letters(token.code));
  const near = swapped ?? nearNames(token.code, keywords).find((keyword) => keyword[0] === token.code[0]);
  return near && `Unexpected ${shown(token)}. Did you mean ${near}?`;
}

/** For a character that came with copied text, and may not even show. */
function strayText(character: string): string {
  if (/[‘’“”]/.test(character)) return `This is a curly quote; strings take straight ones, as in 'text'.`;
  if (character === '\x1b') return "This is a terminal's colour code, not SQL.";
  return `Unexpected character U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}.`;
}

/** Which token to blame, and why. `index` is the furthest token that the parser reached. */
function diagnose(tokens: Tokens, index: number, expected: readonly Expectation[]): [index: number, message: string] {
  const [previous, found] = [tokens.get(index - 1), tokens.get(index)];
  if (found.code === STRAY && /[^!-~]/.test(found.text)) return [index, strayText(found.text)];
  const comma = trailingComma(tokens, index);
  if (comma !== undefined) return [comma, `Remove this comma before ${shown(tokens.get(comma + 1))}.`];
  const unclosed = tokens.unclosedParenthesis();
  const literals = literalsOf(expected);
  if (unclosed >= 0 && found.code === '' && literals.includes(')'))
    return [unclosed, 'This parenthesis is never closed.'];
  if (found.code === ')' && expected.some((item) => item.type === 'end'))
    return [index, 'This parenthesis closes nothing.'];
  if (needsBy(previous.code) && found.code !== 'BY') return [index, `Expected BY, but found ${shown(found)}.`];

  if (previous.code === 'AS' && found.code === "'") return [index, 'An alias takes backticks, not quotes.'];
  const foreign = foreignSyntax(tokens, index);
  if (foreign) return foreign;
  if (found.code === 'SELECT' && literals.includes('MATERIALIZED')) return [index, "A CTE's query needs parentheses."];

  const starts = [index, index - 1].find((start) => start > 0 && startsStatement(tokens.list, start));
  if (starts !== undefined && expected.some((item) => item.type === 'end'))
    return [starts, `A semicolon is missing before ${shown(tokens.get(starts))}.`];

  const wanted = expectedText(expected);
  if (wanted === 'a query' && previous.code === ')' && ['AS', '('].includes(tokens.get(index + 1).code)) {
    return [index, `A comma is missing before the CTE ${shown(found)}.`];
  }
  const misplaced = wanted === 'an expression' ? undefined : misplacedClause(tokens, index);
  if (misplaced) return misplaced;
  const here = misspelling(
    found,
    literals.map((text) => text.replace(/ .*/, '')),
  );
  if (here) return [index, here];
  const earlier = wanted === 'an expression' ? undefined : misspelling(previous, COMMON_KEYWORDS);
  if (earlier) return [index - 1, earlier];
  if (found.text.startsWith('"') && ['a table', 'a name'].includes(wanted)) {
    return [index, `Expected ${wanted}, but ${shown(found)} is a string. Names are quoted with backticks.`];
  }
  if (wanted) return [index, `Expected ${wanted}, but found ${shown(found)}.`];
  return [index, found.code === '' ? 'The statement ends too early.' : `Unexpected ${shown(found)}.`];
}

export function syntaxError(tokens: Tokens, offset: number, expected: readonly Expectation[]): SqlError {
  const [index, message] = diagnose(tokens, tokens.indexAt(offset), expected);
  return new SqlError(CONDITION, message, tokens.spanOf(tokens.get(index)));
}
