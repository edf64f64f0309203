// Finds each `-- cte-explain: ignore RULE,...` in a text, and the stretch of SQL that it speaks of.
import { at } from '../support/collections.js';
import { type Source, type Span, spanText } from '../support/source.js';
import { type Token, tokenize } from './lexer.js';
import { sqlCells } from './notebook.js';

export interface IgnoreComment {
  readonly span: Span;
  /** As written, in lower case. */
  readonly names: readonly string[];
  readonly covers: Span;
}

/** Whatever follows the list is the writer's reason. */
const COMMENT = /(?:--|\/\*)\s*cte-explain[ \t]*:[ \t]*ignore\b[ \t]*((?:\w[\w-]*(?:[ \t]*,[ \t]*)?)*)/gi;
const OPENS_QUERY = new Set(['SELECT', 'WITH', 'FROM', 'USING']);
const BEFORE_NAME = new Set([',', 'WITH', 'RECURSIVE']);
const BEFORE_BODY = new Set(['AS', 'NOT', 'MATERIALIZED']);

type Range = readonly [start: number, end: number];

/** The tokens of one cell. Indexes are those of tokens, and ranges count characters. */
class Cell {
  private readonly tokens: readonly Token[];

  constructor(private readonly text: string) {
    this.tokens = [...tokenize(text)];
  }

  private code(index: number): string {
    return this.tokens[index]?.code ?? ';';
  }

  private startOf(index: number): number {
    return this.tokens[index]?.start ?? this.text.length;
  }

  /** Going by `step`, the first semicolon, or the first parenthesis that has no partner on the way. */
  private edge(from: number, step: 1 | -1): number {
    let [index, depth] = [from, 0];
    for (; this.code(index) !== ';'; index += step) {
      depth += this.code(index) === '(' ? step : this.code(index) === ')' ? -step : 0;
      if (depth < 0) break;
    }
    return index;
  }

  private skip(from: number, step: 1 | -1, passes: (code: string) => boolean): number {
    let index = from;
    while (this.code(index) !== ';' && passes(this.code(index))) index += step;
    return index;
  }

  private cteAt(name: number): Range | undefined {
    const head = this.code(name + 1) === '(' ? this.edge(name + 2, 1) + 1 : name + 1;
    const body = this.skip(head, 1, (code) => BEFORE_BODY.has(code));
    return body > head && this.code(body) === '('
      ? [this.startOf(name), this.startOf(this.edge(body + 1, 1))]
      : undefined;
  }

  /** The CTE whose body opens with the parenthesis at `index`. */
  private cteOpenedBy(index: number): Range | undefined {
    if (this.code(index) !== '(') return undefined;
    const last = this.skip(index - 1, -1, (code) => BEFORE_BODY.has(code));
    return last < index - 1 ? this.cteAt(this.code(last) === ')' ? this.edge(last - 1, -1) - 1 : last) : undefined;
  }

  /** dbt puts ephemeral models in front of a model that has no WITH, and so in front of its first comment. */
  private endsInjection(index: number): boolean {
    if (this.code(index) !== ')' || this.code(index + 1) !== 'SELECT') return false;
    return this.code(this.edge(index - 1, -1) - 2).startsWith('__DBT__CTE__');
  }

  private lineAround(offset: number): Range {
    const end = this.text.indexOf('\n', offset);
    return [this.text.lastIndexOf('\n', offset) + 1, end < 0 ? this.text.length : end];
  }

  /** What a comment at `offset` covers. Undefined if that is inside a string. */
  coveredFrom(offset: number): Range | undefined {
    const before = this.tokens.findLastIndex(({ start }) => start < offset);
    const next = before + 1;
    const previousEnd = before < 0 ? 0 : at(this.tokens, before).end;
    if (previousEnd > offset) return undefined;
    const endsLine = before >= 0 && !this.text.slice(previousEnd, offset).includes('\n');
    const opening = this.skip(before, -1, (code) => !OPENS_QUERY.has(code));
    if (this.code(opening) === ';' ? !(endsLine && opening === before) : this.endsInjection(before))
      return [this.tokens[this.skip(before, -1, () => true)]?.end ?? 0, this.startOf(this.skip(next, 1, () => true))];
    const cte =
      this.cteOpenedBy(before) ??
      (endsLine && this.code(before) !== 'WITH'
        ? undefined
        : this.cteAt(this.skip(next, 1, (code) => BEFORE_NAME.has(code))));
    if (cte) return cte;
    if (endsLine) return this.lineAround(offset);
    return this.code(next) === 'SELECT'
      ? [offset, this.startOf(this.edge(next, 1))]
      : this.lineAround(this.startOf(next));
  }
}

export function ignoreCommentsIn(source: Source): IgnoreComment[] {
  if (source.text.search(COMMENT) < 0) return [];
  return sqlCells(source).flatMap((span) => {
    const text = spanText(span);
    const matches = [...text.matchAll(COMMENT)];
    const cell = matches.length > 0 ? new Cell(text) : undefined;
    const within = ([start, end]: Range): Span => ({
      source: span.source,
      start: span.start + start,
      end: span.start + end,
    });
    return matches.flatMap(({ index, 0: whole, 1: list = '' }) => {
      const covered = cell?.coveredFrom(index);
      const names = list.toLowerCase().match(/\w[\w-]*/g) ?? [];
      return covered ? { span: within([index, index + whole.length]), names, covers: within(covered) } : [];
    });
  });
}
