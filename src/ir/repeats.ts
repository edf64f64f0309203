// Makes one object of a call that an operator has several times, so that it is rewritten once. dbt's macros for dates
// write the same guarded argument dozens of times. This changes no plan: the tree is as it was, and only takes less room.
import { zip } from '../support/collections.js';
import { equals } from '../tree/equality.js';
import { expressionKey } from './canonical.js';
import type { Expression } from './expression.js';
import { nodeCount } from './expression-size.js';
import { expressionTree, mapExpressionChildren, type Rewrite } from './expression-tree.js';
import { expressionHas, isDeterministic } from './patterns.js';
import type { LogicalPlan } from './plan.js';
import { expressionsOf, mapExpressions } from './plan-tree.js';
import { isFoldable } from './properties.js';
import { typeOf } from './schema.js';
import { hasSubquery } from './subqueries.js';
import { tagged } from './tags.js';

/** A smaller call is as quickly rewritten as looked up. */
const FEWEST_NODES = 4;

/** The report quotes tests and constants by their places in the SQL, so each stays itself. */
const isWorthSharing = (e: Expression): boolean =>
  e.kind === 'Call' &&
  nodeCount(e) >= FEWEST_NODES &&
  typeOf(e).kind !== 'boolean' &&
  isDeterministic(e) &&
  !hasSubquery(e) &&
  !isFoldable(e);

const spellingOf = (e: Expression): string | undefined => ('spelling' in e ? e.spelling : undefined);

/** Compares what `equals` ignores. A costly call has a span, by which the report tells its mentions apart. */
function readsAlike(a: Expression, b: Expression): boolean {
  if (a === b) return true;
  if (('span' in a && a.span) || spellingOf(a) !== spellingOf(b) || a.tags?.charPadding !== b.tags?.charPadding)
    return false;
  return zip(expressionTree.children(a), expressionTree.children(b)).every(([x, y]) => readsAlike(x, y));
}

/** For each mention of a repeated call, the first. */
function firstMentions(roots: readonly Expression[]): Map<Expression, Expression> {
  const [byKey, firsts] = [new Map<number, Expression>(), new Map<Expression, Expression>()];
  const visit = (e: Expression): boolean => {
    if (!isWorthSharing(e)) return expressionHas(e, 'Call');
    const first = byKey.get(expressionKey(e));
    if (!first) byKey.set(expressionKey(e), e);
    if (!first || !equals(first, e) || !readsAlike(first, e)) return true;
    firsts.set(first, first).set(e, first);
    return false;
  };
  for (const root of roots) if (expressionHas(root, 'Call')) expressionTree.forEach(root, visit);
  return firsts;
}

export function shareRepeats(plan: LogicalPlan): LogicalPlan {
  const firsts = firstMentions(expressionsOf(plan));
  if (firsts.size === 0) return plan;
  const shared = new Map<Expression, Expression>();
  const share: Rewrite = (e) => {
    const first = firsts.get(e);
    if (!first) return mapExpressionChildren(e, share);
    const result = shared.get(first) ?? tagged(mapExpressionChildren(first, share), { repeated: true });
    shared.set(first, result);
    return result;
  };
  return mapExpressions(plan, share);
}
