// The half of InlineCTE that decides. It visits each definition once and expands nothing.
import type { Expression } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { isDeterministic, isRandomItself } from '../ir/patterns.js';
import type { CTERelationDef, LogicalPlan } from '../ir/plan.js';
import { expressionsOf, planTree } from '../ir/plan-tree.js';
import { isBareOuterReference } from '../ir/renew.js';
import { subqueriesOf } from '../ir/subqueries.js';
import { internalError } from '../support/errors.js';
import type { CteDecision, CteReason } from './decision.js';
import { countSites } from './origin.js';
import { escapingReference } from './outer-reference.js';
import { countReferences, type Usage } from './references.js';

/** What a plan will be like once its references are replaced. */
interface Summary {
  /** Operators, with materialized CTEs expanded too, since each reference gets a copy before reuse removes it. */
  readonly operators: bigint;
  readonly sites: bigint;
  readonly deterministic: boolean;
  /**
   * Some operator has a bare outer column as one of its expressions. Spark's InlineCTE notices no other correlation.
   */
  readonly correlated: boolean;
}

interface DecidedCte {
  readonly definition: CTERelationDef;
  readonly decision: CteDecision;
  readonly body: Summary;
}

/** `always` overrides MATERIALIZED, but not `forceSkipInline`. `never` leaves even unused definitions in the plan. */
export type Inlining = 'usual' | 'always' | 'never';

export interface CtePlanning {
  readonly inlining: Inlining;
  readonly ctes: ReadonlyMap<number, DecidedCte>;
  /** Of the whole plan, once it is expanded. A plan with no CTE is not measured. */
  readonly operators: bigint;
}

export function decidedCte(ctes: CtePlanning['ctes'], id: number): DecidedCte {
  const cte = ctes.get(id);
  if (!cte) throw internalError(`There is no CTE with id ${id}.`);
  return cte;
}

/** Leaves subquery plans out, because unused definitions in them do not count. */
function isDeterministicItself(root: Expression): boolean {
  return isDeterministic(root) || !expressionTree.some(root, isRandomItself);
}

function combined(parts: readonly Summary[]): Summary {
  return {
    operators: parts.reduce((sum, part) => sum + part.operators, 0n),
    sites: parts.reduce((sum, part) => sum + part.sites, 0n),
    deterministic: parts.every((part) => part.deterministic),
    correlated: parts.some((part) => part.correlated),
  };
}

function summarize(plan: LogicalPlan, ctes: CtePlanning['ctes']): Summary {
  if (plan.kind === 'CTERelationRef') {
    const { decision, body } = decidedCte(ctes, plan.cteId);
    if (decision.decision !== 'materialized') return body;
    return { operators: body.operators + 1n, sites: body.sites + 1n, deterministic: true, correlated: false };
  }
  if (plan.kind === 'WithCTE') {
    const kept = plan.definitions
      .map(({ id }) => decidedCte(ctes, id))
      .filter(({ decision }) => decision.decision === 'materialized');
    return combined([summarize(plan.child, ctes), ...kept.map(({ body }) => ({ ...body, operators: 0n, sites: 0n }))]);
  }
  const expressions = expressionsOf(plan);
  const own: Summary = {
    operators: 1n,
    sites: BigInt(countSites(plan)),
    deterministic: expressions.every(isDeterministicItself),
    correlated: expressions.some((e) => e.kind === 'OuterReference' || isBareOuterReference(e)),
  };
  return combined([
    own,
    ...planTree.children(plan).map((child) => summarize(child, ctes)),
    ...subqueriesOf(plan).map((subquery) => ({ ...summarize(subquery.plan, ctes), correlated: false })),
  ]);
}

function reasonFor({ definition, references }: Usage, body: Summary, inlining: Inlining): CteReason {
  if (references === 0) return 'unreferenced';
  if (definition.forceSkipInline) return 'forced';
  if (inlining === 'never') return 'rule-excluded';
  if (inlining === 'always') return 'always-inline';
  if (definition.option === 'MATERIALIZED') return 'materialized-option';
  if (definition.option === 'NOT MATERIALIZED') return 'not-materialized-option';
  if (references === 1) return 'single-reference';
  if (body.deterministic) return 'deterministic';
  return body.correlated ? 'correlated' : 'non-deterministic';
}

const OUTCOMES: Readonly<Record<CteReason, CteDecision['decision']>> = {
  unreferenced: 'unused',
  forced: 'materialized',
  'rule-excluded': 'materialized',
  'materialized-option': 'materialized',
  'non-deterministic': 'materialized',
  'always-inline': 'inlined',
  'not-materialized-option': 'inlined',
  'single-reference': 'inlined',
  deterministic: 'inlined',
  correlated: 'inlined',
};

function checkSelfContained(definition: CTERelationDef, ctes: CtePlanning['ctes']): void {
  const outer = escapingReference(definition.child, (id) => ctes.get(id)?.definition.child);
  if (!outer) return;
  throw internalError(
    `The CTE \`${definition.name}\` is marked forceSkipInline, but reads \`${outer.attribute.name}\` from an outer ` +
      'query, so it cannot be computed on its own.',
    outer.span ?? definition.span,
  );
}

export function decideCtes(plan: LogicalPlan, inlining: Inlining = 'usual'): CtePlanning {
  const ctes = new Map<number, DecidedCte>();
  for (const usage of countReferences(plan)) {
    const { definition, references, copies } = usage;
    const body = summarize(definition.child, ctes);
    const reason = reasonFor(usage, body, inlining);
    if (reason === 'forced') checkSelfContained(definition, ctes);
    const { id } = definition;
    const decision = { id, decision: OUTCOMES[reason], reason, references, copies, deterministic: body.deterministic };
    ctes.set(id, { definition, decision, body });
  }
  return { inlining, ctes, operators: ctes.size > 0 ? summarize(plan, ctes).operators : 0n };
}
