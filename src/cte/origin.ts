// Provenance: which CTE each operator was copied from, so that the report can count copies in the final plan.
import { type Expression, isSubquery } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { Anchor, CTERelationRef, LogicalPlan, Origin, OriginEntry } from '../ir/plan.js';
import { mapExpressions, mapPlanChildren, planTree } from '../ir/plan-tree.js';
import { hasSubquery, subqueriesOf, transformDownWithSubqueries } from '../ir/subqueries.js';
import { at, distinctBy } from '../support/collections.js';
import type { Span } from '../support/source.js';
import { isViewId } from './views.js';

type WithOrigin<P> = P extends unknown ? ('origin' extends keyof P ? P : never) : never;
type AnchorPlan = WithOrigin<LogicalPlan>;

const ANCHOR_KINDS: ReadonlySet<string> = new Set<AnchorPlan['kind']>([
  'Relation',
  'LocalRelation',
  'OneRowRelation',
  'Range',
  'InMemoryRelation',
  'CTERelationRef',
  'UnionLoopRef',
  'UnionLoop',
  'Join',
  'LateralJoin',
  'Intersect',
  'Except',
  'Aggregate',
  'Distinct',
  'Window',
  'Generate',
  'ScriptTransformation',
  'Repartition',
  'RepartitionByExpression',
  'RebalancePartitions',
  'BatchEvalPython',
  'BatchEvalPythonUDTF',
]);

function isAnchor(plan: LogicalPlan): plan is AnchorPlan {
  return ANCHOR_KINDS.has(plan.kind);
}

/** One copy of a CTE's body while it is being made. `firstSite` is the running count of anchors at its start. */
export interface InlinedCopy {
  readonly cte: number;
  readonly reference?: Span | undefined;
  readonly firstSite: number;
  readonly enclosing?: InlinedCopy | undefined;
}

/** The origin of the anchor that is number `count` overall, inside `innermost` and the copies that enclose it. */
export function originWithin(innermost: InlinedCopy | undefined, count: number): Origin {
  const origin: OriginEntry[] = [];
  for (let copy = innermost; copy; copy = copy.enclosing) {
    origin.push({ cte: copy.cte, site: count - copy.firstSite, reference: copy.reference });
  }
  return origin;
}

/** The places in one operator that can do work: itself if it is an anchor, and each subquery, which may become a join. */
export function countSites(plan: LogicalPlan): number {
  return Number(isAnchor(plan)) + subqueriesOf(plan).length;
}

/** CTEs that the analyzer substituted enclose the views that they read, and lie inside the CTEs that read them. */
function merged(substituted: Origin | undefined, added: Origin): Origin {
  if (!substituted) return added;
  const inside = added.findLastIndex(({ cte }) => isViewId(cte)) + 1;
  return [...added.slice(0, inside), ...substituted, ...added.slice(inside)];
}

/** Adds the entries that `next` gives to each of the places that `countSites` counts. */
export function stampOperator(plan: LogicalPlan, next: () => Origin): LogicalPlan {
  const stamp = <T extends Anchor>(node: T): T => ({ ...node, origin: merged(node.origin, next()) });
  const stampSubquery = (e: Expression): Expression => (isSubquery(e) ? stamp(e) : e);
  const stamped = isAnchor(plan) ? stamp(plan) : plan;
  if (subqueriesOf(plan).length === 0) return stamped;
  return mapExpressions(stamped, (e) => expressionTree.transformDown(e, stampSubquery, hasSubquery));
}

/** Marks a body as a copy of a CTE, for substitution during analysis. */
export function stampOrigins(body: LogicalPlan, cte: number, reference: Span | undefined): LogicalPlan {
  let site = 0;
  return transformDownWithSubqueries(body, (plan) => stampOperator(plan, () => [{ cte, site: site++, reference }]));
}

/**
 * Marks an operator of a materialized CTE as copied for one reference. In each CTE that encloses the reference, the sites
 * that follow the reference's own were left free for these anchors.
 */
export function placeAtReference(plan: LogicalPlan, reference: CTERelationRef): LogicalPlan {
  const enclosing = reference.origin ?? [];
  const place = (entry: OriginEntry): Origin =>
    entry.cte === reference.cteId
      ? [
          { ...entry, reference: reference.span },
          ...enclosing.map((outer) => ({ ...outer, site: outer.site + 1 + entry.site })),
        ]
      : [entry];
  return isAnchor(plan) && plan.origin ? { ...plan, origin: plan.origin.flatMap(place) } : plan;
}

/** The site number of the shuffle through which a materialized CTE is shared. The sites of the body count from 0. */
const SHUFFLE_SITE = -1;

export function shuffleOrigin({ cteId, span, origin = [] }: CTERelationRef): Origin {
  return [{ cte: cteId, site: SHUFFLE_SITE, reference: span }, ...origin];
}

/** `kept`, marked as also doing the work of `dropped`. */
export function withOriginOf(kept: LogicalPlan, dropped: LogicalPlan): LogicalPlan {
  if (!isAnchor(kept) || !isAnchor(dropped) || !dropped.origin) return kept;
  const entries = [...(kept.origin ?? []), ...dropped.origin];
  return { ...kept, origin: distinctBy(entries, ({ cte, site }) => `${cte} ${site}`) };
}

/** Like `withOriginOf`, for every operator of two plans that have the same shape. */
export function withOriginsOf(kept: LogicalPlan, dropped: LogicalPlan): LogicalPlan {
  const others = planTree.children(dropped);
  let index = 0;
  return withOriginOf(
    mapPlanChildren(kept, (child) => withOriginsOf(child, at(others, index++))),
    dropped,
  );
}
