// The splices that share a CTE, or turn one way of sharing into the other. None adds or removes a line.

import type { Token } from '../parser/lexer.js';
import { tokensOf } from '../parser/split.js';
import { CARRIED, GUARD } from '../report/advice/form.js';
import { spanText } from '../support/source.js';
import type { CteClause } from '../syntax/query.js';
import { put, type Splice } from './splice.js';
import { casedLike, keyOf, keysOf } from './tokens.js';

const OPENING = 'SELECT * FROM (';
/** These hold no sign that means something in a string of Python or Scala. */
const GUARD_NOTE = '/* always true, but makes Spark compute this CTE once */';
const FILTER_NOTE = `/* ${CARRIED} these rows. Widen this for a new reader */`;

/** A CTE's definition as tokens, whose offsets are those of its source. */
export class CteText {
  private constructor(
    private readonly clause: CteClause,
    private readonly tokens: readonly Token[],
    /** The index of the parenthesis that opens the body, and that parenthesis with its partner. */
    private readonly opensAt: number,
    private readonly open: Token,
    private readonly close: Token,
  ) {}

  /** Undefined where a variable holds the parentheses. */
  static of(clause: CteClause): CteText | undefined {
    const tokens = tokensOf(clause.span);
    const opensAt = openerOf(tokens, tokens.length - 1);
    const [open, close] = [tokens[opensAt], tokens.at(-1)];
    return open && close?.code === ')' ? new CteText(clause, tokens, opensAt, open, close) : undefined;
  }

  private cased(sql: string): string {
    return casedLike(this.tokens.slice(this.opensAt), sql);
  }

  private closing(alias: string, condition: string): Splice {
    return put(this.close, `)${alias} ${this.cased('WHERE')} ${condition})`);
  }

  /** A filter speaks of the names in the CTE's column list, which its body does not know. */
  private get alias(): string {
    const end = this.tokens.findLastIndex(({ code }, index) => code === ')' && index < this.opensAt);
    if (this.clause.columns.length === 0 || end < 0) return '';
    const names = this.tokens.slice(openerOf(this.tokens, end) + 1, end).filter(({ code }) => code !== ',');
    return ` ${this.cased('AS')} ${spanText(this.clause.nameSpan)}(${names.map(({ text }) => text).join(', ')})`;
  }

  withForm(filter?: string): Splice[] {
    const guard = this.cased(GUARD);
    const closing =
      filter === undefined
        ? this.closing('', `${guard} ${GUARD_NOTE}`)
        : this.closing(this.alias, `(${guard}) ${GUARD_NOTE} ${this.cased('AND')} (${filter}) ${FILTER_NOTE}`);
    return [put(this.open, `(${this.cased(OPENING)}`), closing];
  }

  withKeyword(filter?: string): Splice[] {
    const gap = this.tokens[this.opensAt - 1]?.end === this.open.start ? ' ' : '';
    const opening = `${gap}${this.cased('MATERIALIZED')} (`;
    if (filter === undefined) return [put(this.open, opening)];
    return [put(this.open, opening + this.cased(OPENING)), this.closing(this.alias, `(${filter}) ${FILTER_NOTE}`)];
  }

  /** Without `[NOT] MATERIALIZED`. Empty where a variable holds the words. */
  withoutKeyword(): Splice[] {
    const words = keysOf(this.clause.option ?? '');
    const from = this.opensAt - words.length;
    return this.holds(from, words) ? this.removal(from, this.opensAt) : [];
  }

  /** From the keyword to the form. A carried filter stays where the report looks for it, in the outermost WHERE. */
  keywordToForm(): Splice[] {
    const where = this.tokens[this.wrapper?.where ?? -1];
    const { text } = this.clause.span.source;
    const isCarried = where && text.slice(where.end, this.close.start).includes(CARRIED);
    // The filter is in parentheses, unless someone has edited it.
    if (!isCarried || closerOf(this.tokens, this.tokens.indexOf(where) + 1) !== this.tokens.length - 2)
      return [...this.withoutKeyword(), ...this.withForm()];
    return [...this.withoutKeyword(), put(where, where, ` (${this.cased(GUARD)}) ${GUARD_NOTE} ${this.cased('AND')}`)];
  }

  /** For a body `SELECT * FROM (…) … WHERE …`, the indexes of its inner parentheses and of the WHERE. */
  private get wrapper(): { inner: number; innerEnd: number; where: number } | undefined {
    const head = keysOf(OPENING);
    if (!this.holds(this.opensAt + 1, head)) return undefined;
    const inner = this.opensAt + head.length;
    const innerEnd = closerOf(this.tokens, inner);
    // Only an alias may stand between, or else this could be the WHERE of another SELECT.
    const after = this.holds(innerEnd + 1, ['AS']) ? closerOf(this.tokens, innerEnd + 3) : innerEnd;
    return this.holds(after + 1, ['WHERE']) ? { inner, innerEnd, where: after + 1 } : undefined;
  }

  /** From the form to the keyword. Undefined for a CTE that is not in the form. */
  formToKeyword(): Splice[] | undefined {
    const { tokens, opensAt, wrapper } = this;
    if (!wrapper) return undefined;
    const { inner, innerEnd, where } = wrapper;
    const [bare, joined] = [keysOf(GUARD), keysOf(`(${GUARD}) AND`)];
    const last = tokens.length - 1;
    if (this.holds(where + 1, joined))
      return [...this.withKeyword(), ...this.removal(where + 1, where + 1 + joined.length)];
    if (where !== innerEnd + 1 || !this.holds(where + 1, bare) || where + 1 + bare.length !== last) return undefined;
    return [...this.withKeyword(), ...this.removal(opensAt + 1, inner + 1, false), ...this.removal(innerEnd, last)];
  }

  private holds(from: number, codes: readonly string[]): boolean {
    return codes.every((code, index) => {
      const token = this.tokens[from + index];
      return token !== undefined && keyOf(token) === code;
    });
  }

  /** Takes out tokens, with the spaces and our own note that follow each. Line breaks and other comments stay. */
  private removal(from: number, to: number, takesLastGap = true): Splice[] {
    const { text } = this.clause.span.source;
    return this.tokens.slice(from, to).map(({ start, end }, index) => {
      const gap = takesLastGap || from + index < to - 1 ? text.slice(end, this.tokens[from + index + 1]?.start) : '';
      const rest = gap.replace(/^[ \t]+/, '');
      const kept = rest.startsWith(GUARD_NOTE) ? rest.slice(GUARD_NOTE.length).replace(/^[ \t]+/, '') : rest;
      return put({ start, end: end + gap.length - kept.length });
    });
  }
}

const depthChange = (token: Token | undefined): number => Number(token?.code === '(') - Number(token?.code === ')');

function partnerOf(tokens: readonly Token[], from: number, step: 1 | -1): number {
  for (let [index, depth] = [from, 0]; tokens[index]; index += step) {
    depth += depthChange(tokens[index]);
    if (depth === 0) return index;
  }
  return -1;
}
const openerOf = (tokens: readonly Token[], closer: number): number => partnerOf(tokens, closer, -1);
const closerOf = (tokens: readonly Token[], opener: number): number => partnerOf(tokens, opener, 1);
