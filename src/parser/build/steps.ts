import type { Span } from '../../support/source.js';
import type { Expr } from '../../syntax/expression.js';
import type { Query } from '../../syntax/query.js';

// The grammar reads a chain from left to right, so each link is built as a function of all that came before it.
// Arguments that are `null` are optional parts that were absent.

export type QueryStep = (child: Query) => Query;
export type ExprStep = (child: Expr) => Expr;

export function stack<T>(base: T, steps: readonly (((child: T) => T) | null | undefined)[]): T {
  let node = base;
  for (const step of steps) if (step) node = step(node);
  return node;
}

export function compose(...steps: readonly (QueryStep | null | undefined)[]): QueryStep {
  return (child) => stack(child, steps);
}

/** From the start of one span to the end of another. */
export function through(first: Span, last: Span): Span {
  return { source: first.source, start: first.start, end: last.end };
}
