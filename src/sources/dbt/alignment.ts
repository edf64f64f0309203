// Finds a template's plain text in the SQL that was rendered from it. White space is left out of both, since Jinja
// trims some of it, and changes line ends.
import { at } from '../../support/collections.js';
import { type Block, type Part, partsOf } from './jinja.js';

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** How many of the first `length` items pass `test`, which those before the others do. */
function countWhile(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A text without its white space. */
class Squeezed {
  readonly text: string;
  private readonly offsets: Int32Array;

  constructor(whole: string) {
    this.text = whole.replace(/\s+/g, '');
    this.offsets = new Int32Array(this.text.length);
    let count = 0;
    for (const { 0: word, index } of whole.matchAll(/\S+/g))
      for (let step = 0; step < word.length; step++) this.offsets[count++] = index + step;
  }

  offsetOf(index: number): number {
    return this.offsets[index] ?? 0;
  }

  /** Of the first character at `offset` or after it. */
  indexAt(offset: number): number {
    return countWhile(this.offsets.length, (index) => this.offsetOf(index) < offset);
  }
}

/** Plain text of the template, which starts at `from` in its squeezed form. */
interface Chunk {
  readonly text: string;
  readonly from: number;
  readonly block: Block | undefined;
}

/** A stretch of the squeezed SQL: a chunk, or else what the template makes of `maker`. */
interface Stretch extends Range {
  readonly chunk?: Chunk;
  readonly maker?: Range;
  readonly block?: Block | undefined;
  readonly isSure: boolean;
}

/** Longest-first matching is quadratic, so a template with more chunks than this in one gap is placed roughly. */
const MOST_IN_GAP = 2000;

export class Alignment {
  /** The SQL holds all the text that the template always prints, so it may have come from it. */
  readonly fits: boolean;
  private readonly template: Squeezed;
  private readonly sql: Squeezed;
  private readonly parts: readonly Part[];
  private readonly stretches: Stretch[] = [];

  constructor(template: string, sql: string) {
    [this.template, this.sql, this.parts] = [new Squeezed(template), new Squeezed(sql), partsOf(template)];
    const texts = this.parts.filter(({ kind }) => kind === 'text');
    const chunks = texts.map((part) => this.chunkOf(part));
    const anchors = this.anchored(chunks.filter(({ block }) => !block));
    this.fits = anchors !== undefined;
    const lines = (part: Part): Chunk[] =>
      Array.from(template.slice(part.start, part.end).matchAll(/\S.*/g), ({ 0: line, index }) =>
        this.chunkOf({ ...part, start: part.start + index, end: part.start + index + line.length }),
      );
    const found = anchors
      ? this.withBranches(anchors, chunks)
      : this.longestFirst(texts.flatMap(lines), 0, this.sql.text.length, false);
    for (const next of [...found, undefined]) {
      this.addGap(this.stretches.at(-1), next);
      if (next) this.stretches.push(next);
    }
  }

  /** Where the template's SQL starts. */
  get start(): number {
    const [first] = this.parts;
    return first ? this.template.offsetOf(this.template.indexAt(first.start)) : 0;
  }

  /** The template's text for a range of the SQL, stretched to whole tags. */
  nearest(start: number, end: number): Range {
    const [first, last] = [this.sql.indexAt(start), this.sql.indexAt(end) - 1];
    const from = this.placeOf(first)?.start ?? this.start;
    return { start: from, end: last < first ? from : Math.max(from, this.placeOf(last)?.end ?? from) };
  }

  /** Undefined unless the template has a range that renders as just this one. */
  exact(start: number, end: number): Range | undefined {
    const first = this.sql.indexAt(start);
    const last = Math.max(first, this.sql.indexAt(end) - 1);
    const [opening, closing] = [this.stretchAt(first), this.stretchAt(last)];
    if (!opening?.isSure || !closing?.isSure || opening.block !== closing.block) return undefined;
    const splitsTag =
      (!opening.chunk && first > opening.start) || (!closing.chunk && start < end && last + 1 < closing.end);
    return splitsTag ? undefined : this.nearest(start, end);
  }

  /** Whether the branches that open with such words were rendered. Undefined if none has plain text to tell by. */
  rendered(opening: RegExp): boolean | undefined {
    const texts = this.parts.filter(({ kind, block }) => kind === 'text' && block && opening.test(block.opening));
    if (!this.fits || texts.length === 0) return undefined;
    const found = new Set(this.stretches.map(({ chunk }) => chunk?.from));
    const isWhole = ({ block }: Part): boolean =>
      texts.every((part) => part.block !== block || found.has(this.template.indexAt(part.start)));
    return texts.some(isWhole);
  }

  private chunkOf({ start, end, block }: Part): Chunk {
    const from = this.template.indexAt(start);
    return { text: this.template.text.slice(from, this.template.indexAt(end)), from, block };
  }

  /** Chunks that are always printed occur in order. The place of one is sure if a search from either end finds it. */
  private anchored(chunks: readonly Chunk[]): Stretch[] | undefined {
    const { text } = this.sql;
    const [opens, closes] = [this.parts[0], this.parts.at(-1)].map((part) => part?.kind === 'text' && !part.block);
    let reached = text.length;
    const latest = chunks.toReversed().map((chunk) => {
      reached = text.lastIndexOf(chunk.text, reached - chunk.text.length);
      return reached;
    });
    const stretches: Stretch[] = [];
    for (const [index, chunk] of chunks.entries()) {
      const [early, late] = [text.indexOf(chunk.text, stretches.at(-1)?.end), at(latest, -1 - index)];
      if (early < 0) return undefined;
      const isFirst = opens && index === 0 && early === 0;
      const isLast = !isFirst && closes && index === chunks.length - 1 && text.endsWith(chunk.text);
      const start = isLast ? late : early;
      stretches.push({
        start,
        end: start + chunk.text.length,
        chunk,
        isSure: early === late || isFirst || isLast === true,
      });
    }
    return stretches;
  }

  private withBranches(anchors: readonly Stretch[], chunks: readonly Chunk[]): Stretch[] {
    const between: Chunk[][] = [[]];
    for (const chunk of chunks) {
      if (chunk.block) between.at(-1)?.push(chunk);
      else between.push([]);
    }
    return between.flatMap((some, index) => {
      const [before, after] = [anchors[index - 1], anchors[index]];
      const isSure = before?.isSure !== false && after?.isSure !== false;
      const found = this.longestFirst(some, before?.end ?? 0, after?.start ?? this.sql.text.length, isSure);
      return after ? [...found, after] : found;
    });
  }

  /** For chunks that may not have been printed. The longest is the least likely to occur by chance. */
  private longestFirst(chunks: readonly Chunk[], start: number, end: number, mayBeSure: boolean): Stretch[] {
    if (chunks.length === 0 || chunks.length > MOST_IN_GAP) return [];
    const gap = this.sql.text.slice(start, end);
    const present = chunks.filter(({ text }) => gap.includes(text));
    const [chunk] = present.toSorted((a, b) => b.text.length - a.text.length);
    if (!chunk) return [];
    const [index, offset] = [present.indexOf(chunk), gap.indexOf(chunk.text)];
    const isAlone =
      offset === gap.lastIndexOf(chunk.text) && present.filter(({ text }) => text === chunk.text).length === 1;
    const isSure = mayBeSure && isAlone && !chunk.block?.repeats;
    const own = { start: start + offset, end: start + offset + chunk.text.length, chunk, block: chunk.block, isSure };
    return [
      ...this.longestFirst(present.slice(0, index), start, own.start, isSure),
      own,
      ...this.longestFirst(present.slice(index + 1), own.end, end, isSure),
    ];
  }

  private addGap(before: Stretch | undefined, after: Stretch | undefined): void {
    const [start, end] = [before?.end ?? 0, after?.start ?? this.sql.text.length];
    if (start >= end) return;
    const upTo = (chunk: Chunk): number =>
      countWhile(this.parts.length, (index) => at(this.parts, index).end <= this.template.offsetOf(chunk.from));
    const between = this.parts.slice(before?.chunk ? upTo(before.chunk) + 1 : 0, after?.chunk && upTo(after.chunk));
    const tag = between.find(({ kind }) => kind === 'output');
    const isSure = between.length === 1 && !tag?.block?.repeats && before?.isSure !== false && after?.isSure !== false;
    const maker = tag ?? this.placeOf(start - 1) ?? { start: this.start, end: this.start };
    this.stretches.push({ start, end, maker, block: tag?.block, isSure: this.fits && isSure && tag !== undefined });
  }

  private stretchAt(index: number): Stretch | undefined {
    const { stretches } = this;
    return stretches[countWhile(stretches.length, (other) => at(stretches, other).start <= index) - 1];
  }

  /** The character of the template, or the tag, that a character of the squeezed SQL comes from. */
  private placeOf(index: number): Range | undefined {
    const stretch = this.stretchAt(index);
    if (!stretch?.chunk) return stretch?.maker;
    const start = this.template.offsetOf(stretch.chunk.from + Math.min(index, stretch.end - 1) - stretch.start);
    return { start, end: start + 1 };
  }
}
