// Before 4.4 a CTE is shared by `name AS (SELECT * FROM (body) WHERE true OR rand(0) < 0)`. InlineCTE keeps it as
// non-deterministic, and the optimizer then folds the condition away.

import type { CteDeclaration } from '../../cte/decision.js';
import { callFunction } from '../../functions/registry.js';
import { andAll, compare, conjuncts, filterAll, intLiteral, isTrue, literal, or, TRUE } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministic, isDeterministicPlan, isRandomItself, planHas } from '../../ir/patterns.js';
import type { CTERelationDef, Filter, LogicalPlan } from '../../ir/plan.js';
import { expressionsOf, planTree } from '../../ir/plan-tree.js';
import { forEachWithSubqueries, transformDownWithSubqueries } from '../../ir/subqueries.js';
import type { Context } from '../../support/context.js';
import { DOUBLE } from '../../types/data-type.js';

export const GUARD = 'true OR rand(0) < 0';

/** The words of the comment that tells a carried filter from one that is the author's own. */
export const CARRIED = 'cte-explain: readers need only';

export const isGuard = (e: Expression): boolean => e.kind === 'Or' && isTrue(e.left) && !isDeterministic(e.right);

/** The random calls of an expression that can run, which those of a guard cannot. */
export function randomCallsIn(root: Expression): Expression[] {
  if (isDeterministic(root) || isGuard(root)) return [];
  return isRandomItself(root) ? [root] : expressionTree.children(root).flatMap(randomCallsIn);
}

/** The WHERE of a body's outermost SELECT, if that selects plain columns. */
export function topFilter(body: LogicalPlan): Filter | undefined {
  if (body.kind === 'Filter') return body;
  return body.kind === 'SubqueryAlias' || body.kind === 'Project' ? topFilter(body.child) : undefined;
}

export function hasGuard({ bodies: [body] }: CteDeclaration): boolean {
  return body !== undefined && !isDeterministicPlan(body) && conjuncts(topFilter(body)?.condition).some(isGuard);
}

/** Whether nothing but guards makes a CTE non-deterministic: its own, or those of what is inlined into it. */
export function isRandomOnPurpose(cte: CteDeclaration, ctes: readonly CteDeclaration[]): boolean {
  const reached = new Set(cte.bodies);
  let isRandom = false;
  for (const body of reached) {
    forEachWithSubqueries(body, (plan) => {
      isRandom ||= expressionsOf(plan).some((e) => randomCallsIn(e).length > 0);
      if (plan.kind !== 'CTERelationRef') return;
      for (const other of ctes.find(({ id }) => id === plan.cteId)?.bodies ?? []) reached.add(other);
    });
  }
  return hasGuard(cte) || !isRandom;
}

function guard(context: Context): Expression {
  return or(TRUE, compare('<', callFunction('rand', [intLiteral(0)], context), literal(0, DOUBLE)));
}

export function withDefinitions(
  analyzed: LogicalPlan,
  ids: ReadonlySet<number>,
  change: (definition: CTERelationDef) => CTERelationDef,
): LogicalPlan {
  return transformDownWithSubqueries(
    analyzed,
    (plan) => (plan.kind === 'CTERelationDef' && ids.has(plan.id) ? change(plan) : plan),
    (plan) => planHas(plan, 'CTERelationDef'),
  );
}

/** A definition as `fix` would write it for this Spark. */
export function shared(
  definition: CTERelationDef,
  carried: readonly Expression[],
  byKeyword: boolean,
  context: Context,
): CTERelationDef {
  const condition = andAll(byKeyword ? carried : [guard(context), ...carried]);
  const child = filterAll(conjuncts(condition), definition.child);
  return { ...definition, option: byKeyword ? 'MATERIALIZED' : undefined, child };
}

export function inlined(definition: CTERelationDef): CTERelationDef {
  const top = topFilter(definition.child);
  const unguarded = (plan: LogicalPlan): LogicalPlan =>
    plan === top
      ? filterAll(
          conjuncts(top.condition).filter((e) => !isGuard(e)),
          top.child,
        )
      : plan;
  return { ...definition, option: undefined, child: planTree.transformDown(definition.child, unguarded) };
}
