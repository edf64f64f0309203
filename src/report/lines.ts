import type { Span } from '../support/source.js';
import { placeAt, placeText } from './place.js';

/** `line 12`, or `orders.sql:12` for a place in another file or cell than `from`. */
export function lineSeenFrom(span: Span, from: Span): string {
  const [place, home] = [placeAt(span), placeAt(from)];
  if (place.file === home.file && place.cell === home.cell) return `line ${place.line}`;
  return placeText({ ...place, file: place.file.replace(/^.*[/\\]/, '') });
}
