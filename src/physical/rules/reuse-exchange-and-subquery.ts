import type { Expression } from '../../ir/expression.js';
import { EXCHANGE_REUSE, SUBQUERY_REUSE } from '../../support/settings/general.js';
import type { PhysicalRule } from '../hooks.js';
import { type Exchange, isExchange, type OriginalSubquery, type PhysicalPlan } from '../operator.js';
import { operatorTree, rewriteExpressions } from '../operator-tree.js';
import { operatorKey } from '../properties/key.js';
import { operatorOutput } from '../properties/output.js';
import { isSubqueryUse, PhysicalSubquery } from '../subquery.js';

/** The first plan seen with the same result as `plan`, or undefined if that is `plan` itself. */
function earlier<P extends PhysicalPlan>(seen: Map<number, P>, plan: P): P | undefined {
  const key = operatorKey(plan);
  const first = seen.get(key);
  if (!first) seen.set(key, plan);
  return first;
}

/** Of equal exchanges or subqueries, the first one met runs: an operator's children come before its subqueries. */
export const reuseExchangeAndSubquery: PhysicalRule = {
  name: 'ReuseExchangeAndSubquery',
  rewrite(root, { settings }) {
    const exchanges = new Map<number, Exchange>();
    const subqueries = new Map<number, OriginalSubquery>();

    const reuseSubquery = (e: Expression): Expression => {
      if (!isSubqueryUse(e) || e.handle.root.kind === 'ReusedSubqueryExec') return e;
      const child = reuse(e.handle.root.child);
      const own = child === e.handle.root.child ? e.handle.root : { ...e.handle.root, child };
      const target = settings.get(SUBQUERY_REUSE) ? earlier(subqueries, own) : undefined;
      if (!target && own === e.handle.root) return e;
      return {
        ...e,
        handle: new PhysicalSubquery(target ? { kind: 'ReusedSubqueryExec', target, replaced: own } : own),
      };
    };
    const reuseOperator = (plan: PhysicalPlan): PhysicalPlan => {
      if (!isExchange(plan) || !settings.get(EXCHANGE_REUSE))
        return rewriteExpressions(plan, 'PlannedSubquery', reuseSubquery);
      const target = earlier(exchanges, plan);
      return target ? { kind: 'ReusedExchangeExec', output: operatorOutput(plan), target, replaced: plan } : plan;
    };
    const reuse = (plan: PhysicalPlan): PhysicalPlan => operatorTree.transformUp(plan, reuseOperator);
    return reuse(root);
  },
};
