// Removes what only the analyzer needed, and fixes the values that must be the same throughout a query. It also runs
// the steps that it imports, which Spark's trace lists under this one name.
//
//   Before                                   After
//   SubqueryAlias or View over q             q
//   nvl(a, b)                                coalesce(a, b)
//   current_date(), cast('today' AS DATE)    the clock's date, as a constant

import { specialDatetime } from '../../functions/core/typed-text.js';
import type { Expression } from '../../ir/expression.js';
import { withinSizeLimit } from '../../ir/expression-size.js';
import { mapExpressionChildren } from '../../ir/expression-tree.js';
import { expressionHas } from '../../ir/patterns.js';
import type { Aggregate, LogicalPlan } from '../../ir/plan.js';
import { mapExpressions, mapPlanChildren, planTree } from '../../ir/plan-tree.js';
import { isFoldable, isSessionValue } from '../../ir/properties.js';
import { rewriteDown } from '../../ir/pruned-walks.js';
import { transformUpWithNewOutput } from '../../ir/renew.js';
import { shareRepeats } from '../../ir/repeats.js';
import { typeOf } from '../../ir/schema.js';
import { mapSubqueryPlans } from '../../ir/subqueries.js';
import type { Context } from '../../support/context.js';
import { TIME_ZONE } from '../../support/settings/general.js';
import { isTimestamp } from '../../types/data-type.js';
import type { OptimizerContext, Rule } from '../rule.js';
import { applyRule } from '../runner.js';
import { valueIfAny } from '../shared/constants.js';
import { rewriteNonCorrelatedExists } from '../subqueries/rewrite-non-correlated-exists.js';
import { eliminateResolvedHint } from './eliminate-resolved-hint.js';
import { insertMapSort } from './insert-map-sort.js';
import { pullOutGroupingExpressions } from './pull-out-grouping-expressions.js';
import { rewriteCollationJoin } from './rewrite-collation-join.js';

/** Puts in a call's place what it stands for, such as `coalesce` for `nvl` or the clock for `now`. */
function replaceCall(e: Expression, context: Context): Expression {
  if (e.kind === 'Call' && e.fn.replacement) {
    const replaced = replaceCall(e.fn.replacement(e, context), context);
    // The report knows a costly call by its span.
    return e.span && e.fn.deterministic && replaced.kind === 'Call' ? { ...replaced, span: e.span } : replaced;
  }
  return e.kind === 'AggregateCall' && e.fn.replacement ? replaceCall(e.fn.replacement(e, context), context) : e;
}

/** A replacement may use an argument several times. Each is visited once, so that nested calls are measured cheaply. */
function replaceCalls(root: Expression, context: Context, waits?: (e: Expression) => boolean): Expression {
  if (!expressionHas(root, 'Replaceable')) return root;
  const replaced = new Map<Expression, Expression>();
  const walk = (e: Expression): Expression => {
    if (!expressionHas(e, 'Replaceable') || waits?.(e)) return e;
    const result = replaced.get(e) ?? mapExpressionChildren(replaceCall(e, context), walk);
    replaced.set(e, result);
    return result;
  };
  return withinSizeLimit(walk(root), 'Expanding nested functions that repeat their argument');
}

const inZone = (zone: string, context: Context): Context => ({
  ...context,
  settings: context.settings.with(TIME_ZONE.key, zone),
});

/** Casting `today`, `now` or `epoch` gives a value only where the text is a constant. */
function replaceSpecialDatetime(e: Expression, context: Context): Expression {
  if (e.kind !== 'Cast' || (e.type.kind !== 'date' && !isTimestamp(e.type))) return e;
  const text = typeOf(e.child).kind === 'string' && isFoldable(e.child) ? valueIfAny(e.child, context) : undefined;
  return (typeof text === 'string' ? specialDatetime(text, e.type, inZone(e.zone, context)) : undefined) ?? e;
}

/** Keys are pulled out while `current_user()` and its kin are still calls, so a key made from one is kept. */
function finishGrouping(plan: Aggregate, context: Context): LogicalPlan {
  const replace = (node: LogicalPlan): LogicalPlan => mapExpressions(node, (e) => replaceCalls(e, context));
  return mapPlanChildren(replace(pullOutGroupingExpressions(plan, context)), replace);
}

function finishOperator(plan: LogicalPlan, context: OptimizerContext): LogicalPlan {
  if (plan.kind === 'SubqueryAlias' || plan.kind === 'View') return plan.child;
  const resolved = mapExpressions(plan, (root) => {
    const replaced = replaceCalls(root, context, plan.kind === 'Aggregate' ? isSessionValue : undefined);
    return rewriteDown(replaced, 'Cast', (e) => replaceSpecialDatetime(e, context));
  });
  const finished = shareRepeats(resolved);
  if (finished.kind === 'Join') return rewriteCollationJoin(finished, context);
  const grouped = finished.kind === 'Aggregate' ? finishGrouping(finished, context) : finished;
  return insertMapSort(grouped, context);
}

function finish(root: LogicalPlan, context: OptimizerContext): LogicalPlan {
  const withScalarExists = applyRule(eliminateResolvedHint(root), rewriteNonCorrelatedExists, context);
  const finished = transformUpWithNewOutput(withScalarExists, (plan) => finishOperator(plan, context));
  // Nested subqueries need no visit from here: the run on the whole query has finished them, and each gets a run of its
  // own.
  if (root.kind === 'Subquery') return finished;
  return planTree.transformDown(finished, (plan) => mapSubqueryPlans(plan, (subquery) => finish(subquery, context)));
}

export const finishAnalysis: Rule = { name: 'FinishAnalysis', order: 'root', rewrite: finish };
