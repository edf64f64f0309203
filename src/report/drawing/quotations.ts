import { inHost, lineText, positionOf, type Source, type Span } from '../../support/source.js';
import type { DrawnSource, Excerpt, Stretch } from './drawing.js';

/** No line between two stretches is quoted: in a program it could hold anything, a secret too. */
function excerptsOf(source: Source, stretches: readonly Stretch[]): Excerpt[] {
  const runs: { first: number; last: number }[] = [];
  for (const { line, endLine } of stretches.toSorted((a, b) => a.line - b.line)) {
    const run = runs.at(-1);
    if (run && line <= run.last + 1) run.last = Math.max(run.last, endLine);
    else runs.push({ first: line, last: endLine });
  }
  return runs.map(({ first, last }) => ({
    firstLine: first,
    lines: Array.from({ length: last - first + 1 }, (_, index) => lineText(source, first + index)),
  }));
}

/** Turns spans into stretches of the files that users wrote, and gathers the lines that those cover. */
export class Quotations {
  private readonly quoted = new Map<string, { index: number; source: Source; stretches: Stretch[] }>();

  quote(span: Span): Stretch {
    const { source, start, end } = inHost(span);
    const key = `${source.cell} ${source.name}`;
    const entry = this.quoted.get(key) ?? { index: this.quoted.size, source, stretches: [] };
    this.quoted.set(key, entry);
    const last = Math.max(start, end);
    const [from, to] = [positionOf({ source, start, end: last }), positionOf({ source, start: last, end: last })];
    const stretch = { source: entry.index, ...from, endLine: to.line, endColumn: to.column };
    entry.stretches.push(stretch);
    return stretch;
  }

  sources(): DrawnSource[] {
    return Array.from(this.quoted.values(), ({ source, stretches }) => ({
      file: source.name,
      cell: source.cell,
      excerpts: excerptsOf(source, stretches),
    }));
  }
}
