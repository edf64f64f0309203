// Puts a copy of each CTE's body in place of its references, unless the CTE is materialized, and drops unused CTEs.
// `cte/decide.ts` makes the choice. The operators of CTEs and views get their origins on the way.
//
//   Before                                   After                         When
//   WITH c AS (q) SELECT … FROM c, c         SELECT … FROM (q) c, (q) c
//   WITH c AS (q) SELECT 1                   SELECT 1
//   WITH c AS MATERIALIZED (q) …             unchanged
//   WITH c AS (SELECT rand()) … FROM c, c    unchanged                     not deterministic, and read twice

import { type CtePlanning, decideCtes, decidedCte, type Inlining } from '../../cte/decide.js';
import { inlineCtes } from '../../cte/inline.js';
import { escapingReference } from '../../cte/outer-reference.js';
import { decideViews } from '../../cte/views.js';
import type { OptimizerContext, Rule } from '../rule.js';

function recordOuterColumns({ ctes }: CtePlanning, context: OptimizerContext): void {
  for (const { definition, decision } of ctes.values()) {
    if (decision.decision !== 'materialized') continue;
    if (escapingReference(definition.child, (id) => ctes.get(id)?.definition.child))
      context.recordSparkFailure(definition.id, 'outer-column');
  }
}

const ruleFor = (inlining: Inlining): Rule => ({
  name: 'InlineCTE',
  order: 'root',
  needs: ['WithCTE', 'ViewBody'],
  rewrite(plan, context) {
    if (plan.kind === 'Subquery') return plan;
    const planning = decideCtes(plan, inlining);
    context.recordDecisions([
      ...Array.from(planning.ctes.values(), ({ decision }) => decision),
      ...decideViews(plan, (id) => decidedCte(planning.ctes, id).decision.copies),
    ]);
    if (context.spark.has('liftsKeptCtes')) recordOuterColumns(planning, context);
    return inlineCtes(plan, planning, context);
  },
});

export const inlineCte = ruleFor('usual');

/** Stands in for the rule where it is excluded. It changes no operator, but counts and marks them for the report. */
export const keepCtes = ruleFor('never');
