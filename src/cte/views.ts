// To Spark, a view is a CTE that is always inlined, and so is a SQL table function with given arguments. The analyzer
// tags each use, and InlineCTE turns the tags into origins, under one id for all the uses.
import { isDeterministicPlan, planHas } from '../ir/patterns.js';
import type { CTERelationDef, LogicalPlan, Project } from '../ir/plan.js';
import { planTree } from '../ir/plan-tree.js';
import { outputOf } from '../ir/schema.js';
import { subqueriesOf, transformDownWithSubqueries } from '../ir/subqueries.js';
import { tagged, type ViewUse } from '../ir/tags.js';
import { at, distinctBy, groupBy } from '../support/collections.js';
import { spanKey } from '../support/source.js';
import { fingerprint } from '../tree/fingerprint.js';
import type { CteDecision, CteDeclaration, Substitution } from './decision.js';

/**
 * Negative, so that it is no CTE's, and not drawn from the counter, which would change the ids of columns. It is also
 * the same in the plan of a cache, which an earlier statement made.
 */
export const viewId = (name: string, argumentKeys: readonly number[] = []): number =>
  -1 - fingerprint(name, argumentKeys);

export const isViewId = (id: number): boolean => id < 0;

export const viewUseOf = (plan: LogicalPlan): ViewUse | undefined =>
  plan.kind === 'Project' ? plan.tags?.view : undefined;

export const untagged = (body: Project): Project => tagged(body, { view: undefined });

interface Use extends ViewUse {
  readonly body: Project;
  /** Those of the CTE that it stands in, or 1. */
  readonly copies: bigint;
}

/** The uses of each view that are not inside an unused CTE. */
function usesIn(root: LogicalPlan, copiesOfCte: (id: number) => bigint): Use[][] {
  const uses: Use[] = [];
  const visit = (plan: LogicalPlan, outside: bigint): void => {
    if (!planHas(plan, 'ViewBody')) return;
    const copies = plan.kind === 'CTERelationDef' ? copiesOfCte(plan.id) : outside;
    if (copies === 0n) return;
    if (plan.kind === 'Project' && plan.tags?.view) uses.push({ ...plan.tags.view, body: plan, copies });
    for (const child of planTree.children(plan)) visit(child, copies);
    for (const subquery of subqueriesOf(plan)) visit(subquery.plan, copies);
  };
  visit(root, 1n);
  return [...groupBy(uses, ({ id }) => id).values()];
}

/** One inside another view counts once, however often that view is read. */
const asWritten = (uses: readonly Use[]): Use[] => distinctBy(uses, ({ reference }) => spanKey(reference));

export function decideViews(root: LogicalPlan, copiesOfCte: (id: number) => bigint): CteDecision[] {
  return usesIn(root, copiesOfCte).map((uses) => ({
    id: at(uses, 0).id,
    decision: 'inlined',
    reason: 'always-inline',
    references: asWritten(uses).length,
    copies: uses.reduce((sum, { copies }) => sum + copies, 0n),
    deterministic: isDeterministicPlan(at(uses, 0).body),
  }));
}

/**
 * The views of an analyzed plan that the optimizer met, which leaves out those that a cache serves. `why` is given for
 * a statement in which Spark keeps no CTE, so that none could share them.
 */
export function declaredViews(
  analyzed: LogicalPlan,
  decisions: ReadonlyMap<number, CteDecision>,
  why: Substitution | undefined,
): CteDeclaration[] {
  return usesIn(analyzed, (id) => decisions.get(id)?.copies ?? 0n).flatMap((uses) => {
    const { id, name, kind, definition } = at(uses, 0);
    if (!decisions.has(id)) return [];
    const references = asWritten(uses).map(({ reference }) => reference);
    return {
      id,
      name,
      span: definition,
      recursive: false,
      bodies: uses.map(({ body }) => body),
      view: { kind, references },
      ...(why && { substituted: { why, references: references.length } }),
    };
  });
}

function withFirstDefinition(plan: LogicalPlan, definition: CTERelationDef): LogicalPlan {
  // A write stays at the top.
  if (plan.kind === 'InsertIntoFiles' || plan.kind === 'WriteTable')
    return { ...plan, child: withFirstDefinition(plan.child, definition) };
  return plan.kind === 'WithCTE'
    ? { ...plan, definitions: [definition, ...plan.definitions] }
    : { kind: 'WithCTE', definitions: [definition], child: plan };
}

/** The analyzed plan, with the uses of a view as references to one MATERIALIZED CTE, which has the view's id. */
export function withViewShared(analyzed: LogicalPlan, id: number): LogicalPlan {
  const bodies: Project[] = [];
  const holdsViews = (plan: LogicalPlan): boolean => planHas(plan, 'ViewBody');
  const reading = transformDownWithSubqueries(
    analyzed,
    (plan) => {
      if (plan.kind !== 'Project' || plan.tags?.view?.id !== id) return plan;
      bodies.push(plan);
      return { kind: 'CTERelationRef', cteId: id, output: outputOf(plan), span: plan.tags.view.reference };
    },
    holdsViews,
  );
  const [body] = bodies;
  const use = body?.tags?.view;
  if (!body || !use) return analyzed;
  const { name, definition: span } = use;
  const child = untagged(body);
  return withFirstDefinition(reading, { kind: 'CTERelationDef', id, name, span, option: 'MATERIALIZED', child });
}
