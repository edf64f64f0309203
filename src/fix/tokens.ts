import { type Token, tokenize } from '../parser/lexer.js';

/** Equal for tokens that differ in nothing but the letter case of a word. */
export const keyOf = ({ code, text }: Token): string => (/^[A-Z0-9_]/.test(code) ? code : text);

export const keysOf = (sql: string): string[] => Array.from(tokenize(sql), keyOf);

/** Keywords in the letter case of the first word among `tokens`. */
export function casedLike(tokens: readonly Token[], sql: string): string {
  const word = tokens.find(({ text }) => /^[a-z]/i.test(text))?.text ?? '';
  return word === word.toLowerCase() ? sql.toLowerCase() : sql;
}
