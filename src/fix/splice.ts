// Edits of text that leave all else as it was.

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** New text, or a copy of a stretch of the old. A copy keeps its escapes, prefixes, line endings and Jinja. */
export type Part = string | Stretch;

/** Puts `parts` in the place of a stretch that is not empty. So an insertion takes in the character beside it. */
export interface Splice extends Stretch {
  readonly parts: readonly Part[];
}

export const put = ({ start, end }: Stretch, ...parts: readonly Part[]): Splice => ({ start, end, parts });

/** What a stretch consists of once the splices are made. */
export function partsOf({ start, end }: Stretch, splices: readonly Splice[]): Part[] {
  const parts: Part[] = [];
  let copied = start;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    parts.push({ start: copied, end: splice.start }, ...splice.parts);
    copied = splice.end;
  }
  return [...parts, { start: copied, end }];
}

export function spliced(
  text: string,
  splices: readonly Splice[],
  within: Stretch = { start: 0, end: text.length },
): string {
  return partsOf(within, splices)
    .map((part) => (typeof part === 'string' ? part : text.slice(part.start, part.end)))
    .join('');
}
