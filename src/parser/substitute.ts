import { at } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { SUBSTITUTE_VARIABLES } from '../support/settings/parser.js';
import { type Span, spanText } from '../support/source.js';
import { tokenize, VARIABLE } from './lexer.js';
import { checkLimit } from './limits.js';
import { isOn, type ParseOptions } from './options.js';

/** A statement's text with its variables filled in. */
export interface Expansion {
  readonly text: string;
  /** The stretch of the user's file that a stretch of `text` came from. */
  origin(start: number, end: number): Span;
}

/** `start` and `end` are offsets in the new text, `from` and `to` in the old. */
interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly from: number;
  readonly to: number;
}

const REFERENCE = /\$\{(?:(?:hivevar|hiveconf|sparkconf|spark|var):)?([^\s}]+)\}/g;

function oldOffset(replacements: readonly Replacement[], offset: number, edge: 'from' | 'to'): number {
  let [low, high] = [0, replacements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (at(replacements, middle).start < offset + Number(edge === 'from')) low = middle + 1;
    else high = middle;
  }
  const last = replacements[low - 1];
  if (!last) return offset;
  return offset < last.end ? last[edge] : last.to + offset - last.end;
}

/** Replaces each `${name}`, also inside quotes, but not in comments and `$$` bodies. */
export function expandVariables(span: Span, options: ParseOptions): Expansion {
  const original = spanText(span);
  const within = (start: number, end: number): Span => ({
    source: span.source,
    start: span.start + start,
    end: span.start + end,
  });
  checkLimit('characters', original.length, () => within(0, 0));
  if (!original.includes('${') || !isOn(SUBSTITUTE_VARIABLES, options)) return { text: original, origin: within };

  const replacements: Replacement[] = [];
  let [text, copied] = ['', 0];
  for (const token of tokenize(original)) {
    if (token.code !== VARIABLE && token.code !== "'" && token.code !== '`') continue;
    for (const { 0: reference, 1: name = '', index } of token.text.matchAll(REFERENCE)) {
      const [from, to] = [token.start + index, token.start + index + reference.length];
      const value = options.substitute?.(name, token.code === "'");
      if (value === undefined) {
        throw new SqlError('UNSET_VARIABLE', `${reference} has no value. Pass --var ${name}=VALUE.`, within(from, to));
      }
      text += original.slice(copied, from) + value;
      checkLimit('characters', text.length, () => within(from, to));
      replacements.push({ start: text.length - value.length, end: text.length, from, to });
      copied = to;
    }
  }
  return {
    text: text + original.slice(copied),
    origin: (start, end) => within(oldOffset(replacements, start, 'from'), oldOffset(replacements, end, 'to')),
  };
}
