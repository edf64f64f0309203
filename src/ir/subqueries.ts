import { overlaps } from '../tree/mask.js';
import {
  type DynamicPruningSubquery,
  type Expression,
  holdsPlan,
  isSubquery,
  type SubqueryExpression,
} from './expression.js';
import { expressionTree } from './expression-tree.js';
import { expressionMask, maskOf, ownExpressionsMask, planMask, SUBQUERY_PATTERNS } from './patterns.js';
import type { LogicalPlan } from './plan.js';
import { expressionsOf, mapExpressions, planTree } from './plan-tree.js';

const SUBQUERY = maskOf(...SUBQUERY_PATTERNS);

export function hasSubquery(e: Expression): boolean {
  return overlaps(expressionMask(e), SUBQUERY);
}

export function planHasSubquery(plan: LogicalPlan): boolean {
  return overlaps(planMask(plan), SUBQUERY);
}

export function hasCorrelatedSubquery(e: Expression): boolean {
  return hasSubquery(e) && expressionTree.some(e, (node) => isSubquery(node) && node.outer.length > 0);
}

/** The subquery expressions of one operator, without those nested in their plans. */
export function subqueriesOf(plan: LogicalPlan): (SubqueryExpression | DynamicPruningSubquery)[] {
  if (!overlaps(ownExpressionsMask(plan), SUBQUERY)) return [];
  return expressionsOf(plan).flatMap((e) => expressionTree.collect(e, holdsPlan));
}

/** Rewrites the plan of each subquery expression of one operator. */
export function mapSubqueryPlans(plan: LogicalPlan, change: (subquery: LogicalPlan) => LogicalPlan): LogicalPlan {
  if (!overlaps(ownExpressionsMask(plan), SUBQUERY)) return plan;
  const rewrite = (e: Expression): Expression => {
    if (!holdsPlan(e)) return e;
    const next = change(e.plan);
    return next === e.plan ? e : { ...e, plan: next };
  };
  return mapExpressions(plan, (e) => expressionTree.transformDown(e, rewrite, hasSubquery));
}

type PlanRewrite = (plan: LogicalPlan) => LogicalPlan;
type Enter = (plan: LogicalPlan) => boolean;

export function transformDownWithSubqueries(root: LogicalPlan, rewrite: PlanRewrite, enter?: Enter): LogicalPlan {
  const inner: PlanRewrite = (plan) => transformDownWithSubqueries(plan, rewrite, enter);
  return planTree.transformDown(root, (plan) => mapSubqueryPlans(rewrite(plan), inner), enter);
}

export function transformUpWithSubqueries(root: LogicalPlan, rewrite: PlanRewrite, enter?: Enter): LogicalPlan {
  const inner: PlanRewrite = (plan) => transformUpWithSubqueries(plan, rewrite, enter);
  return planTree.transformUp(root, (plan) => rewrite(mapSubqueryPlans(plan, inner)), enter);
}

/** Visits an operator, then its subqueries, then its children; returning false skips the last two. */
export function forEachWithSubqueries(root: LogicalPlan, visit: (plan: LogicalPlan) => unknown): void {
  planTree.forEach(root, (plan) => {
    if (visit(plan) === false) return false;
    for (const subquery of subqueriesOf(plan)) forEachWithSubqueries(subquery.plan, visit);
    return true;
  });
}
