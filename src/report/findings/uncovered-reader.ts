import type { CteDeclaration } from '../../cte/decision.js';
import { conjuncts } from '../../ir/build.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { createContext } from '../../support/context.js';
import { positionOf } from '../../support/source.js';
import { listed } from '../../support/text.js';
import { CARRIED, isGuard, topFilter } from '../advice/form.js';
import { covers, exactLimitsOf, type Limits } from '../advice/ranges.js';
import { combined, readingsIn, type Tests, testsBelow } from '../advice/readers.js';
import type { FindingCheck } from './check.js';

/** Whether the comment of a carried filter stands in the CTE, and not in the body that it wraps. */
function carriesFilter({ clause }: CteDeclaration): boolean {
  const where = clause?.query.kind === 'Select' ? clause.query.child : undefined;
  if (!clause || where?.kind !== 'Where') return false;
  const [{ source, start, end }, body] = [clause.span, where.child.span];
  return [source.text.slice(start, body.start), source.text.slice(body.end, end)].some((text) =>
    text.includes(CARRIED),
  );
}

export const uncoveredReader: FindingCheck = {
  name: 'uncovered-reader',
  doc: 'A filter that was carried into a shared CTE may drop rows that a reader needs.',
  check(cte, { analyzed, settings }) {
    const [body] = cte.bodies;
    const top = body && carriesFilter(cte) ? topFilter(body) : undefined;
    if (!body || !top) return undefined;
    const { source } = cte.span;
    const reader = { statement: { source, start: 0, end: source.text.length }, context: createContext(settings) };
    const atFilter = (plan: LogicalPlan, tests: Tests): Limits =>
      plan === top || !('child' in plan)
        ? tests.limits
        : atFilter(plan.child, testsBelow(plan, plan.child, tests, reader));
    const carried = conjuncts(top.condition).flatMap((e) => (isGuard(e) ? [] : [exactLimitsOf(e, reader)]));
    const lines = (readingsIn(analyzed, reader).get(cte.id) ?? []).flatMap((reading) => {
      const needed = atFilter(body, combined([reading], body));
      const isCovered = carried.every(
        (limits) => limits && [...limits].every(([id, all]) => covers(all, needed.get(id))),
      );
      return isCovered ? [] : positionOf(reading.reference.span ?? cte.span).line;
    });
    const distinct = [...new Set(lines)].sort((a, b) => a - b);
    if (distinct.length === 0) return undefined;
    const readers = distinct.length > 1 ? 'the readers at lines' : 'the reader at line';
    return {
      message: `the filter that was carried into it may drop rows for ${readers} ${listed(distinct)}`,
      remedy: 'Widen the filter, or remove it',
    };
  },
};
