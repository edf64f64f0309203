/** A named piece of SQL text. */
export interface Source {
  readonly name: string;
  readonly text: string;
  /** The number of the notebook cell that this is, from 1. Lines then count within the cell. */
  readonly cell?: number;
  /** For SQL that was cut out of a program, or made from a template. */
  readonly host?: Host;
}

/** Leads from a stretch of SQL to the text that it came from. */
export interface Host {
  /** Always answers, with the nearest place where there is no exact one. */
  nearest(start: number, end: number): Span;
  /** The stretch that gives just this SQL, if there is one. */
  exact?(start: number, end: number): Span | undefined;
}

/** A stretch of a source, as UTF-16 offsets; `end` is exclusive. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** The part that messages and line numbers point at, where that is not the whole: a CTE's name, a query's own clause. */
  readonly focus?: Span | undefined;
}

export const focusOf = (span: Span): Span => span.focus ?? span;

/** `span`, stretched to hold `part` as well. It still points where it did. */
export function including(span: Span, part: Span): Span {
  if (part.source !== span.source || (span.start <= part.start && part.end <= span.end)) return span;
  const [start, end] = [Math.min(span.start, part.start), Math.max(span.end, part.end)];
  return { source: span.source, start, end, focus: focusOf(span) };
}

/** Both count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const lineStarts = new WeakMap<Source, readonly number[]>();

function startsOf(source: Source): readonly number[] {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
    lineStarts.set(source, starts);
  }
  return starts;
}

/** The same stretch in the text that the user wrote. */
export function inHost(span: Span): Span {
  const { host } = span.source;
  return host ? inHost(host.nearest(span.start, span.end)) : span;
}

/** As `inHost`, but undefined where the place is not sure, or starts or ends within what a template computes. */
export function exactlyInHost(span: Span): Span | undefined {
  const { host } = span.source;
  if (!host) return span;
  const outer = host.exact?.(span.start, span.end);
  return outer && exactlyInHost(outer);
}

export function positionOf(place: Span): Position {
  const span = inHost(focusOf(place));
  const starts = startsOf(span.source);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= span.start) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: span.start - (starts[low] ?? 0) + 1 };
}

export function lineText(source: Source, line: number): string {
  const starts = startsOf(source);
  return source.text.slice(starts[line - 1], starts[line]).replace(/[\r\n]+$/, '');
}

export function spanText(span: Span): string {
  return span.source.text.slice(span.start, span.end);
}

/** Equal for spans that start at one place in the user's files. */
export function spanKey(span: Span): string {
  const { source, start } = inHost(span);
  return `${span.start} ${start} ${source.cell} ${source.name}`;
}
