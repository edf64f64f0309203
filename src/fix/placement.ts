// From splices in SQL to splices in the file that holds it, through prefixes, string literals and JSON.
import type { Source } from '../support/source.js';
import type { Splice } from './splice.js';

/** The same splices in an outer text. Undefined where that does not spell out what one of them replaces. */
export function carried(
  splices: readonly Splice[],
  inner: string,
  outer: string,
  offsetOf: (offset: number) => number | undefined,
): Splice[] | undefined {
  const moved = splices.flatMap(({ start, end, text }) => {
    const [from, last] = [offsetOf(start), offsetOf(end - 1)];
    if (from === undefined || last === undefined) return [];
    return outer.slice(from, last + 1) === inner.slice(start, end) ? [{ start: from, end: last + 1, text }] : [];
  });
  return moved.length === splices.length ? moved : undefined;
}

const escaping = (splices: readonly Splice[], escaped: (text: string) => string): Splice[] =>
  splices.map((splice) => ({ ...splice, text: escaped(splice.text) }));

/**
 * How text may have to be written in a program's string. A lone `%` or brace can read back well here and still fail
 * when the program runs, so the doubled ones are tried first.
 */
function spellings(splices: readonly Splice[]): Splice[][] {
  const both = (pattern: RegExp, replacement: string, all: Splice[][]): Splice[][] =>
    splices.some(({ text }) => text.search(pattern) >= 0)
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

/** For each cell of an `.ipynb` that has this text, the offset in the file of each of its characters. */
function* cellOffsets(file: string, text: string): Generator<number[]> {
  for (const { 0: whole, 1: value = '', index } of file.matchAll(CELL_TEXT)) {
    const strings = [...value.matchAll(new RegExp(JSON_STRING, 'g'))];
    if (strings.map(([string]) => JSON.parse(string)).join('') !== text) continue;
    const start = index + whole.length - value.length + 1;
    yield strings.flatMap((string) =>
      Array.from(string[0].slice(1, -1).matchAll(/\\u.{4}|\\?./gs), (unit) => start + string.index + unit.index),
    );
  }
}

/** The ways in which `splices` of `source` might be written into `file`. Reading the file back tells which is right. */
export function placements(splices: readonly Splice[], source: Source, file: string): Splice[][] {
  const { host, cell, text } = source;
  if (host) {
    const outer = host.nearest(0, 0).source;
    const moved = carried(splices, text, outer.text, (offset) => host.nearest(offset, offset).start);
    return moved ? spellings(moved).flatMap((spelled) => placements(spelled, outer, file)) : [];
  }
  if (cell === undefined) return [[...splices]];
  const quoted = escaping(splices, (inserted) => JSON.stringify(inserted).slice(1, -1));
  return [...cellOffsets(file, text)].flatMap((offsets) => {
    const moved = carried(quoted, text, file, (offset) => offsets[offset]);
    return moved ? [moved] : [];
  });
}
