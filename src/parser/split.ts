import { type Span, spanText } from '../support/source.js';
import { isOpenEnded } from './keywords.js';
import { type Token, tokenize } from './lexer.js';
import { LIMITS } from './limits.js';
import { swallowedStatement } from './missing-semicolon.js';
import { opensBlock, readScript, type Script } from './script.js';
import type { StatementSpan } from './statement-span.js';

/** The text between two semicolons, and the codes of its first few tokens. */
interface Piece {
  readonly span: Span;
  readonly head: readonly string[];
}

const HEAD = 6;

function piecesOf(cell: Span): Piece[] {
  const pieces: Piece[] = [];
  let current: { start: number; end: number; head: string[] } | undefined;
  const finish = (): void => {
    if (!current) return;
    const span = { source: cell.source, start: cell.start + current.start, end: cell.start + current.end };
    pieces.push({ span, head: current.head });
    current = undefined;
  };
  for (const { code, start, end } of tokenize(spanText(cell))) {
    // A statement past the limit is refused along with all that follows.
    if (current && current.end - current.start > LIMITS.characters.most) {
      current = { start: current.start, end: cell.end - cell.start, head: [] };
      break;
    }
    if (code === ';') finish();
    else {
      current ??= { start, end, head: [] };
      current.end = end;
      if (current.head.length < HEAD) current.head.push(code);
    }
  }
  finish();
  return pieces;
}

/** With offsets into the span's source. */
export function tokensOf(span: Span): Token[] {
  return Array.from(tokenize(spanText(span)), (token) => ({
    ...token,
    start: span.start + token.start,
    end: span.start + token.end,
  }));
}

/** Parts a statement that would take any text from those that it runs into. */
function* separated({ span, head }: Piece): Generator<StatementSpan> {
  const tokens = isOpenEnded(head) ? tokensOf(span) : [];
  let rest: StatementSpan = span;
  for (let from = 0; ; ) {
    const next = swallowedStatement(tokens, from, span.source.text);
    const [last, first] = [tokens[next - 1], tokens[next]];
    if (!last || !first) break;
    yield { ...rest, end: last.end };
    rest = { ...span, start: first.start, lacksSemicolonBefore: true };
    from = next;
  }
  yield rest;
}

function* tokensFrom(pieces: readonly Piece[], first: number): Generator<Token[]> {
  for (let index = first, piece = pieces[index]; piece; piece = pieces[++index]) yield tokensOf(piece.span);
}

/** Each span runs from a statement's first token to its last. Never throws: faults surface in `parseStatement`. */
export function splitCell(cell: Span): StatementSpan[] {
  const pieces = piecesOf(cell);
  const spans: StatementSpan[] = [];
  let closes = true;
  for (let index = 0, piece = pieces[0]; piece; piece = pieces[index]) {
    // Once a block is left open, seeking the END of each later one would take quadratic time.
    const script: Script | undefined =
      closes && opensBlock(piece.head) ? readScript(tokensFrom(pieces, index), cell.source) : undefined;
    for (const span of script?.spans ?? separated(piece)) spans.push(span);
    closes &&= script?.closed ?? true;
    index += script?.pieces ?? 1;
  }
  return spans;
}
