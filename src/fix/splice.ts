// Edits of text that leave all else as it was.

/** Puts `text` in the place of a stretch that is not empty. So an insertion takes in the character beside it. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export const inOrder = (splices: readonly Splice[]): Splice[] => splices.toSorted((a, b) => a.start - b.start);

/** The stretch of `text` from `start` to `end`, with the splices made. */
export function spliced(text: string, splices: readonly Splice[], start = 0, end = text.length): string {
  let [result, copied] = ['', start];
  for (const splice of inOrder(splices)) {
    result += text.slice(copied, splice.start) + splice.text;
    copied = splice.end;
  }
  return result + text.slice(copied, end);
}
