// From splices in SQL to splices in the file that holds it, through prefixes, string literals and JSON.
import type { Source } from '../support/source.js';
import { put, type Splice, type Stretch } from './splice.js';

/** Where a stretch stands in an outer text. One that is copied may take in what lies between it and the next. */
export type Locator = (stretch: Stretch, isCopied: boolean) => Stretch | undefined;

/** The same splices in an outer text, unless one of their stretches has no place there. */
export function located(splices: readonly Splice[], locate: Locator): Splice[] | undefined {
  const moved = splices.flatMap((splice) => {
    const place = locate(splice, false);
    const parts = splice.parts.flatMap((part) => (typeof part === 'string' ? part : (locate(part, true) ?? [])));
    return place && parts.length === splice.parts.length ? put(place, ...parts) : [];
  });
  return moved.length === splices.length ? moved : undefined;
}

/** What is replaced must start and end with characters that the outer text spells out. */
function byOffsets(inner: string, outer: string, offsetOf: (offset: number) => number | undefined): Locator {
  return ({ start, end }, isCopied) => {
    const [from, to] = [offsetOf(start), offsetOf(isCopied ? end : end - 1)];
    if (from === undefined || to === undefined) return undefined;
    if (isCopied) return { start: from, end: to };
    return outer[from] === inner[start] && outer[to] === inner[end - 1] ? { start: from, end: to + 1 } : undefined;
  };
}

/** Without what a notebook or a string literal adds to SQL, and the `$` that a named field of a string gets. */
const gist = (text: string, { start, end }: Stretch): string =>
  text.slice(start, end).replace(/(?:--|#|\/\/)\sMAGIC\b|\n\s*\||\\+[nrt]?|[\s$]/g, '');

/** With their new text, and not their copies, written another way. */
export function escaping(splices: readonly Splice[], escaped: (text: string) => string): Splice[] {
  return splices.map((splice) =>
    put(splice, ...splice.parts.map((part) => (typeof part === 'string' ? escaped(part) : part))),
  );
}

/**
 * How new text may have to be written in a program's string. A lone `%` or brace can read back well here and still
 * fail when the program runs, so the doubled ones are tried first.
 */
function spellings(splices: readonly Splice[]): Splice[][] {
  const written = splices.flatMap(({ parts }) => parts.filter((part) => typeof part === 'string')).join('');
  const both = (pattern: RegExp, replacement: string, all: Splice[][]): Splice[][] =>
    written.search(pattern) >= 0
      ? [...all.map((some) => escaping(some, (text) => text.replace(pattern, replacement))), ...all]
      : all;
  const quoted = both(/['"\\]/g, '\\$&', [[...splices]]).reverse();
  return both(/%/g, '%%', both(/[{}]/g, '$&$&', quoted));
}

const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const CELL_TEXT = new RegExp(
  String.raw`"(?:source|input)"\s*:\s*(${JSON_STRING}|\[(?:[\s,]*${JSON_STRING})*\s*\])`,
  'g',
);

/** For each cell of an `.ipynb` that has this text, the offsets in the file of its characters, and of its end. */
function* cellOffsets(file: string, text: string): Generator<number[]> {
  for (const { 0: whole, 1: value = '', index } of file.matchAll(CELL_TEXT)) {
    const strings = [...value.matchAll(new RegExp(JSON_STRING, 'g'))];
    if (strings.map(([string]) => JSON.parse(string)).join('') !== text) continue;
    const start = index + whole.length - value.length;
    const offsets = strings.flatMap((string) =>
      Array.from(string[0].slice(1, -1).matchAll(/\\u.{4}|\\?./gs), (unit) => start + string.index + 1 + unit.index),
    );
    yield [...offsets, start + value.lastIndexOf('"')];
  }
}

/** The ways in which `splices` of `source` might be written into `file`. Reading the file back tells which is right. */
export function placements(splices: readonly Splice[], source: Source, file: string): Splice[][] {
  const { host, cell, text } = source;
  if (host) {
    const outer = host.nearest(0, 0).source;
    const locate = byOffsets(text, outer.text, (offset) => host.nearest(offset, offset).start);
    const moved = located(splices, (stretch, isCopied) => {
      const place = locate(stretch, isCopied);
      // Else a program's own code lies within, or a field that takes its value by position.
      return place && gist(outer.text, place) === gist(text, stretch) ? place : undefined;
    });
    return moved ? spellings(moved).flatMap((spelled) => placements(spelled, outer, file)) : [];
  }
  if (cell === undefined) return [[...splices]];
  const quoted = escaping(splices, (written) => JSON.stringify(written).slice(1, -1));
  return [...cellOffsets(file, text)].flatMap((offsets) => {
    const moved = located(
      quoted,
      byOffsets(text, file, (offset) => offsets[offset]),
    );
    return moved ? [moved] : [];
  });
}
