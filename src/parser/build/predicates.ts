import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Expr, Like } from '../../syntax/expression.js';
import type { Query } from '../../syntax/query.js';
import { invalid } from './errors.js';
import { binary, negate } from './operators.js';
import { type ExprStep, through } from './steps.js';

export function negatedIf(negated: boolean, test: ExprStep): ExprStep {
  if (!negated) return test;
  return (value) => {
    const plain = test(value);
    if (plain.kind === 'NullTest') return { ...plain, negated: true };
    // IS NOT DISTINCT FROM is the plain `<=>`.
    return plain.kind === 'Unary' ? plain.child : negate(plain);
  };
}

export function bangForNot(span: Span): never {
  throw new SqlError(
    'SYNTAX_DISCONTINUED.BANG_EQUALS_NOT',
    'Write NOT here; `!` only stands before a whole condition.',
    span,
  );
}

export function isNull(span: Span): ExprStep {
  return (child) => ({ kind: 'NullTest', child, negated: false, span: through(child.span, span) });
}

export function isSame(right: Expr): ExprStep {
  return (left) => binary('<=>', left, right);
}

export function isDistinct(right: Expr): ExprStep {
  return (left) => negate(binary('<=>', left, right));
}

export function inList(list: readonly Expr[], span: Span): ExprStep {
  return (value) => ({ kind: 'InList', value, list, span: through(value.span, span) });
}

export function inQuery(query: Query, span: Span): ExprStep {
  return (value) => {
    const values = value.kind === 'Row' ? value.items : [value];
    return { kind: 'InQuery', values, query, span: through(value.span, span) };
  };
}

type LikeWord = 'LIKE ' | 'ILIKE ';

function likeStep(word: LikeWord, parts: Pick<Like, 'patterns' | 'escape' | 'quantifier'>, span: Span): ExprStep {
  const operator = word === 'LIKE ' ? 'like' : 'ilike';
  return (value) => ({ kind: 'Like', operator, value, ...parts, span: through(value.span, span) });
}

export function like(word: LikeWord, pattern: Expr, escapeText: string | null, span: Span): ExprStep {
  if (escapeText !== null && escapeText.length !== 1) {
    throw new SqlError('INVALID_ESC', 'ESCAPE takes exactly one character.', span);
  }
  return likeStep(word, { patterns: [pattern], escape: escapeText ?? undefined }, span);
}

export function likeMany(
  word: LikeWord,
  all: boolean,
  negated: boolean,
  patterns: readonly Expr[],
  span: Span,
): ExprStep {
  if (patterns.length === 0) throw invalid('The list of patterns is empty.', span);
  return likeStep(word, { patterns, quantifier: { kind: all ? 'all' : 'any', negated } }, span);
}
