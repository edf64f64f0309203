// The half of InlineCTE that rewrites. It works from the top down, so that each operator of the result is built once,
// however many CTEs enclose it.

import { AttributeSet } from '../ir/attribute-set.js';
import { aliasAs, project } from '../ir/build.js';
import type { Attribute } from '../ir/expression.js';
import { planHas } from '../ir/patterns.js';
import type { CTERelationDef, CTERelationRef, LogicalPlan, Project, WithCTE } from '../ir/plan.js';
import { mapPlanChildren, planTree } from '../ir/plan-tree.js';
import { renewColumns, renewOperator, replaceChildren, replaceSubqueryPlans } from '../ir/renew.js';
import { outputOf, outputSet } from '../ir/schema.js';
import { mapSubqueryPlans } from '../ir/subqueries.js';
import type { ViewUse } from '../ir/tags.js';
import { zip } from '../support/collections.js';
import type { Context } from '../support/context.js';
import { SqlError } from '../support/errors.js';
import { type CtePlanning, decidedCte } from './decide.js';
import { type InlinedCopy, originWithin, stampOperator } from './origin.js';
import { firstProducers } from './partial-renewal.js';
import { untagged } from './views.js';

/** The most operators that expanding CTEs may give. */
const MAX_PLAN_OPERATORS = 50_000;
const NO_ROW_LIMIT = -1;

/** Whether a reference uses the very ids of the body's columns, so that the body can stand in its place. */
export function sharesColumns(reference: CTERelationRef, body: LogicalPlan): boolean {
  const [own, theirs] = [AttributeSet.from(reference.output), outputSet(body)];
  return own.size === theirs.size && own.subsetOf(theirs);
}

/** Gives a copy's columns the ids by which a reference's parents know them. */
export function renamedTo(columns: readonly Attribute[], copy: LogicalPlan): Project {
  const list = zip(columns, outputOf(copy)).map(([target, source]) =>
    source.id === target.id ? target : aliasAs(source, target),
  );
  return project(list, copy);
}

function withoutRowLimit(body: LogicalPlan): LogicalPlan {
  return planTree.transformDown(
    body,
    (plan) => (plan.kind === 'UnionLoop' ? { ...plan, limit: NO_ROW_LIMIT } : plan),
    (plan) => plan.kind !== 'CTERelationDef',
  );
}

function checkSize({ ctes, operators }: CtePlanning): void {
  if (operators <= MAX_PLAN_OPERATORS || ctes.size === 0) return;
  const { definition, decision } = [...ctes.values()].reduce((most, cte) =>
    cte.decision.copies > most.decision.copies ? cte : most,
  );
  throw new SqlError(
    'LIMIT_EXCEEDED.PLAN_SIZE',
    `With its CTEs expanded the plan has ${operators} operators, and the limit is ${MAX_PLAN_OPERATORS}. ` +
      `\`${definition.name}\` is copied ${decision.copies} times.`,
    definition.span,
  );
}

/** The operators of a copy that get ids of their own: none, all, or the leaves and those that are listed. */
type Renewal = boolean | ReadonlySet<LogicalPlan>;

const renews = (fresh: Renewal, plan: LogicalPlan): boolean => (typeof fresh === 'boolean' ? fresh : fresh.has(plan));

/** Puts a copy of each inlined CTE at each of its references, and drops the definitions that are not materialized. */
export function inlineCtes(root: LogicalPlan, planning: CtePlanning, context: Context): LogicalPlan {
  checkSize(planning);
  let sites = 0;
  const lifts = context.spark.has('liftsKeptCtes') && planning.inlining !== 'never';
  const lifted = new Map<number, CTERelationDef>();
  const isKept = (id: number): boolean =>
    planning.inlining === 'never' || decidedCte(planning.ctes, id).decision.decision === 'materialized';

  function expand(plan: LogicalPlan, copy: InlinedCopy | undefined, fresh: Renewal): LogicalPlan {
    if (!copy && !planHas(plan, 'WithCTE') && !planHas(plan, 'CTERelationRef') && !planHas(plan, 'ViewBody'))
      return plan;
    if (plan.kind === 'Project' && plan.tags?.view) return expandView(plan, plan.tags.view, copy, fresh);
    if (plan.kind === 'WithCTE') return expandWith(plan, copy, fresh);
    if (plan.kind === 'CTERelationRef') return expandReference(plan, copy, fresh);
    return rebuild(plan, copy, fresh);
  }

  function rebuild(plan: LogicalPlan, copy: InlinedCopy | undefined, fresh: Renewal): LogicalPlan {
    const stamped = copy ? stampOperator(plan, () => originWithin(copy, sites++)) : plan;
    const inner = (part: LogicalPlan): LogicalPlan => expand(part, copy, fresh);
    if (!fresh) return mapPlanChildren(mapSubqueryPlans(stamped, inner), inner);
    if (renews(fresh, plan) || planTree.children(plan).length === 0) return renewOperator(stamped, inner, context);
    return replaceChildren(replaceSubqueryPlans(stamped, inner), inner);
  }

  function expandView(body: Project, use: ViewUse, enclosing: InlinedCopy | undefined, fresh: Renewal): LogicalPlan {
    const copy = rebuild(body, { cte: use.id, reference: use.reference, firstSite: sites, enclosing }, fresh);
    return copy.kind === 'Project' ? untagged(copy) : copy;
  }

  function expandReference(reference: CTERelationRef, enclosing: InlinedCopy | undefined, fresh: Renewal): LogicalPlan {
    const { definition, body: summary } = decidedCte(planning.ctes, reference.cteId);
    if (isKept(definition.id)) {
      const kept = rebuild(reference, enclosing, fresh);
      sites += Number(summary.sites);
      return kept;
    }
    const body = reference.unlimited ? withoutRowLimit(definition.child) : definition.child;
    const copy = { cte: definition.id, reference: reference.span, firstSite: sites, enclosing };
    if (sharesColumns(reference, body)) return expand(body, copy, fresh);
    const columns = renews(fresh, reference) ? renewColumns(reference.output, context) : reference.output;
    const own = context.spark.has('renewsCopiesInPart') ? firstProducers(body, bodyInPlaceOf) : true;
    return renamedTo(columns, expand(body, copy, own));
  }

  function bodyInPlaceOf(reference: CTERelationRef): LogicalPlan | undefined {
    const { child } = decidedCte(planning.ctes, reference.cteId).definition;
    return !isKept(reference.cteId) && sharesColumns(reference, child) ? child : undefined;
  }

  function expandWith(plan: WithCTE, copy: InlinedCopy | undefined, fresh: Renewal): LogicalPlan {
    const firstSite = sites;
    const definitions = plan.definitions
      .filter(({ id }) => isKept(id))
      .map((definition) => {
        const child = expand(definition.child, { cte: definition.id, firstSite }, !lifts && fresh);
        sites = firstSite;
        if (lifts) lifted.set(definition.id, { ...definition, child });
        return { ...definition, child };
      });
    const child = expand(plan.child, copy, fresh);
    return definitions.length > 0 && !lifts ? { ...plan, definitions, child } : child;
  }

  const child = expand(root, undefined, false);
  return lifted.size > 0 ? { kind: 'WithCTE', definitions: [...lifted.values()], child } : child;
}
