import type { Source, Span } from './source.js';

/** Text, and the place that it stands for. The two differ in length where an escape or a value was filled in. */
export interface Piece {
  readonly text: string;
  readonly span: Span;
}

/**
 * Joins pieces into a text whose positions point into `host`. Positions never go backwards, so a piece from further up,
 * or from another source, gets the place where the one before it ends.
 */
export function excerpt(host: Source, pieces: readonly Piece[]): Span {
  const places: { offset: number; start: number; end: number }[] = [];
  let [text, reached] = ['', 0];
  for (const { text: more, span } of pieces) {
    const { start, end } = span.source === host && span.start >= reached ? span : { start: reached, end: reached };
    places.push({ offset: text.length, start, end });
    text += more;
    reached = end;
  }
  const offsetOf = (offset: number): number => {
    let [low, high] = [0, places.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((places[middle]?.offset ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const place = places[low];
    return place && offset < text.length ? Math.min(place.start + offset - place.offset, place.end) : reached;
  };
  const nearest = (start: number, end: number): Span => ({ source: host, start: offsetOf(start), end: offsetOf(end) });
  return { source: { ...host, text, host: { nearest } }, start: 0, end: text.length };
}
