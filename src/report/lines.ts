// Pointing at the user's SQL from inside a message.
import { focusOf, inHost, lineText, positionOf, type Source, type Span, spanText } from '../support/source.js';
import { listed } from '../support/text.js';
import { elsewhere, placeAt, placeText } from './place.js';
import type { Excerpt } from './result.js';

export const baseName = (file: string): string => file.replace(/^.*[/\\]/, '');

/** `line 12`, or `orders.sql:12` for a place in another file or cell than `from`. */
export function lineSeenFrom(span: Span, from: Span): string {
  const [place, home] = [placeAt(span), placeAt(from)];
  if (place.file === home.file && place.cell === home.cell) return `line ${place.line}`;
  return placeText({ ...place, file: baseName(place.file) });
}

/** `line 3`, `lines 3 and 7`, or where not all are lines, each as it is. */
export function linesText(labels: readonly string[]): string {
  const distinct = [...new Set(labels)];
  if (distinct.length < 2 || !distinct.every((label) => label.startsWith('line '))) return listed(distinct, 4);
  const numbers = distinct.map((label) => label.slice('line '.length));
  return `lines ${listed(numbers, 4)}`;
}

const LONGEST_QUOTE = 60;

/** The SQL at a span, if that is short enough to stand in a sentence. */
export function quoted(span: Span): string | undefined {
  const text = spanText(span);
  return text.length <= LONGEST_QUOTE && !/[\r\n]/.test(text) ? text : undefined;
}

const MOST_EXCERPTS = 3;
const LONGEST_EXCERPT = 100;
const LEAD = 20;

/** An excerpt, with the offsets in its line at which it starts and at which its span does. */
interface Cutting {
  readonly excerpt: Excerpt;
  readonly from: number;
  readonly at: number;
}

/** A long line is cut to the part around the span. */
function cuttingAt(span: Span, statement: Source): Cutting {
  const { line, column } = positionOf(span);
  const whole = lineText(inHost(focusOf(span)).source, line);
  const indent = whole.length - whole.trimStart().length;
  const isNear = whole.trim().length <= LONGEST_EXCERPT || column - indent < LONGEST_EXCERPT / 2;
  const from = isNear ? indent : column - 1 - LEAD;
  const rest = [...whole.slice(from, from + 4 * LONGEST_EXCERPT).trimEnd()];
  const text = `${isNear ? '' : '...'}${rest.slice(0, LONGEST_EXCERPT).join('')}${rest.length > LONGEST_EXCERPT ? '...' : ''}`;
  return { excerpt: { line, ...elsewhere(span, statement), text }, from, at: column - 1 };
}

/** The lines of the first few spans, in the order of the text. A span that an earlier excerpt shows gets none. */
export function excerptsAt(spans: readonly Span[], statement: Source): Excerpt[] {
  const found: Cutting[] = [];
  for (const span of spans) {
    const next = cuttingAt(span, statement);
    const shows = ({ excerpt, from }: Cutting): boolean =>
      placeText({ file: '', ...excerpt }) === placeText({ file: '', ...next.excerpt }) &&
      from <= next.at &&
      next.at < from + LONGEST_EXCERPT;
    if (!found.some(shows)) found.push(next);
    if (found.length === MOST_EXCERPTS) break;
  }
  return found
    .sort(({ excerpt: a, from }, { excerpt: b, from: other }) =>
      a.file === b.file && a.cell === b.cell ? a.line - b.line || from - other : 0,
    )
    .map(({ excerpt }) => excerpt);
}
