import { planKey } from '../ir/canonical.js';
import type { CachedData, LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import { transformDownWithSubqueries } from '../ir/subqueries.js';

/** One CACHE TABLE: the analyzed query, and what stands for its rows. */
export interface CacheEntry {
  readonly plan: LogicalPlan;
  readonly cached: CachedData;
}

/** Replaces each largest part of an analyzed plan that gives the same rows as a cached query. */
export function useCachedData(root: LogicalPlan, entries: readonly CacheEntry[]): LogicalPlan {
  if (entries.length === 0) return root;
  const byKey = new Map(entries.map(({ plan, cached }) => [planKey(plan), cached]));
  return transformDownWithSubqueries(root, (plan) => {
    const cached = plan.kind === 'InMemoryRelation' ? undefined : byKey.get(planKey(plan));
    return cached ? { kind: 'InMemoryRelation', output: outputOf(plan), cached } : plan;
  });
}
