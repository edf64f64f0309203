// Queries that are written more than once in a statement, whatever their layout, aliases and letter case.
import type { CteDeclaration } from '../cte/decision.js';
import { escapingReference } from '../cte/outer-reference.js';
import { aliasAs } from '../ir/build.js';
import { expressionKey, planKey, typesText } from '../ir/canonical.js';
import { type Expression, isSubquery, type NamedExpression } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { isDeterministicPlan, planHas } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { mapExpressions, mapPlanChildren } from '../ir/plan-tree.js';
import { outputOf } from '../ir/schema.js';
import { forEachWithSubqueries, mapSubqueryPlans, subqueriesOf } from '../ir/subqueries.js';
import { at, groupBy } from '../support/collections.js';
import { inHost, type Span, spanKey } from '../support/source.js';
import { fingerprint } from '../tree/fingerprint.js';
import { memoize } from '../tree/memo.js';

/** One place where a query is written. */
export interface WrittenQuery {
  /** Of a CTE's clause, a subquery in FROM with its alias, a subquery expression, or the definition of a view. */
  readonly span: Span;
  /** A subquery has none. */
  readonly name?: string | undefined;
  /** Several where the analyzer resolved it more than once, as in a view that is read twice. */
  readonly bodies: readonly LogicalPlan[];
  /** It reads a column of an outer query, and so cannot become a CTE. */
  readonly correlated: boolean;
}

interface Occurrence {
  readonly span: Span;
  readonly name?: string | undefined;
  readonly body: LogicalPlan;
  /** What it reads of an outer query. */
  readonly outer?: readonly Expression[];
}

function occurrencesIn(analyzed: LogicalPlan, ctes: readonly CteDeclaration[]): Occurrence[] {
  const found: Occurrence[] = ctes
    .filter(({ view }) => !view)
    .flatMap(({ span, name, bodies }) => bodies.map((body) => ({ span, name, body })));
  forEachWithSubqueries(analyzed, (plan) => {
    // Its focus is the alias, which may stand far below its first line.
    if (plan.kind === 'SubqueryAlias' && plan.span)
      found.push({ span: { ...plan.span, focus: undefined }, body: plan.child });
    const view = plan.kind === 'Project' ? plan.tags?.view : undefined;
    if (view) found.push({ span: view.definition, name: view.name, body: plan });
    for (const e of subqueriesOf(plan))
      if (isSubquery(e) && e.span) found.push({ span: e.span, body: e.plan, outer: e.outer });
  });
  return found;
}

/** An outer column is known by its name, since the subquery's own key says which columns it is given. */
const withoutOuterId = (e: Expression): Expression =>
  e.kind === 'OuterReference' ? { ...e, attribute: { ...e.attribute, id: fingerprint(e.attribute.name) } } : e;

/** `a AS b` has the key of `a` only if that is an alias too. */
const allAliased = (list: readonly NamedExpression[]): NamedExpression[] =>
  list.map((item) => (item.kind === 'Attribute' ? aliasAs(item, item) : item));

function withoutNames(plan: LogicalPlan): LogicalPlan {
  const own = planHas(plan, 'OuterReference')
    ? mapExpressions(plan, (e) => expressionTree.transformUp(e, withoutOuterId))
    : plan;
  if (own.kind === 'Project') return { ...own, projectList: allAliased(own.projectList) };
  return own.kind === 'Aggregate' ? { ...own, aggregates: allAliased(own.aggregates) } : own;
}

/** Keys that take references to equal CTEs for equal. */
function keysThrough(ctes: readonly CteDeclaration[]): (body: LogicalPlan) => number {
  const bodies = new Map(ctes.map(({ id, bodies: [body] }) => [id, body]));
  const plain = memoize((plan: LogicalPlan): LogicalPlan => {
    if (plan.kind === 'WithCTE') return plain(plan.child);
    if (plan.kind !== 'CTERelationRef') return withoutNames(mapSubqueryPlans(mapPlanChildren(plan, plain), plain));
    const body = bodies.get(plan.cteId);
    return body && isDeterministicPlan(body) ? { ...plan, cteId: planKey(plain(body)) } : plan;
  });
  return (body) => planKey(plain(body));
}

const COSTLY = ['Join', 'Aggregate', 'Distinct', 'Window', 'Intersect', 'Except'] as const;

/** dbt puts the text of an ephemeral model into each of its readers, but it is written once. */
const placeKey = ({ span }: Occurrence): string => spanKey(inHost(span));

/** The groups that stand in several places. */
function alike(occurrences: readonly Occurrence[], keyOf: (occurrence: Occurrence) => string): Occurrence[][] {
  return [...groupBy(occurrences, keyOf).values()].filter((group) => new Set(group.map(placeKey)).size > 1);
}

function placesOf(equal: readonly Occurrence[]): WrittenQuery[] {
  const places = Array.from(groupBy(equal, placeKey).values(), (same) => {
    const { span, name, outer = [] } = at(same, 0);
    return { span, name, bodies: same.map(({ body }) => body), correlated: outer.length > 0 };
  });
  // One query may be nothing but parentheses around another.
  return places
    .filter((place) => !places.some((other) => other !== place && encloses(other.span, place.span)))
    .sort((a, b) => (a.span.source === b.span.source ? a.span.start - b.span.start : 0));
}

/** Each set of places that hold the same deterministic query, which joins, aggregates or has a window. */
export function twinsIn(analyzed: LogicalPlan, ctes: readonly CteDeclaration[]): WrittenQuery[][] {
  const keyOf = keysThrough(ctes);
  const candidates = occurrencesIn(analyzed, ctes).filter(
    ({ body, outer }) =>
      isDeterministicPlan(body) &&
      COSTLY.some((kind) => planHas(body, kind)) &&
      (outer || !escapingReference(body, () => undefined)),
  );
  // Types tell most queries apart, and cost less than keys.
  return alike(candidates, ({ body }) => typesText(outputOf(body)))
    .flatMap((similar) => alike(similar, ({ body, outer = [] }) => `${keyOf(body)} ${outer.map(expressionKey)}`))
    .map(placesOf)
    .filter((places) => places.length > 1);
}

export const encloses = (outer: Span, inner: Span): boolean =>
  outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
