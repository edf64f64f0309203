import { SqlError } from '../support/errors.js';
import { memoize } from '../tree/memo.js';
import { valueKey } from '../types/value.js';
import type { Expression } from './expression.js';
import { expressionTree } from './expression-tree.js';

const MAX_NODES = 500_000;

/** Counts a shared part each time that it occurs, but visits it once. */
export const nodeCount: (e: Expression) => number = memoize((e: Expression): number =>
  expressionTree.children(e).reduce((count, child) => count + (child.kind === 'Attribute' ? 1 : nodeCount(child)), 1),
);

/** Passes on the result of a substitution, unless repeated substitutions have blown it up. `cause` says which. */
export function withinSizeLimit(e: Expression, cause: string): Expression {
  if (nodeCount(e) <= MAX_NODES) return e;
  throw new SqlError(
    'LIMIT_EXCEEDED.EXPRESSION_SIZE',
    `${cause} makes an expression of over ${MAX_NODES} nodes. Spark builds the same one, and is likely to run out of time or memory.`,
  );
}

const MAX_COPIED_BULK = 2000;

/** Roughly the length of a constant expression's text. */
const bulk: (e: Expression) => number = memoize((e: Expression): number =>
  e.kind === 'Literal'
    ? valueKey(e.value).length
    : expressionTree.children(e).reduce((sum, child) => sum + bulk(child), 1),
);

/**
 * Whether a constant expression is small enough to copy. A larger one must be folded first, or a chain of projections
 * that each use it twice would double it at every step.
 */
export function isSmallConstant(e: Expression): boolean {
  return bulk(e) <= MAX_COPIED_BULK;
}
