import type { CachedData, InMemoryRelation } from '../ir/plan.js';
import { internalError } from '../support/errors.js';
import type { PhysicalPlan } from './operator.js';

/** A cached table, with the plan that fills it. */
export class CachedPlan implements CachedData {
  constructor(
    readonly name: string,
    readonly storageLevel: string,
    readonly sizeInBytes: bigint,
    readonly plan: PhysicalPlan,
  ) {}
}

export function cachedPlanOf({ cached }: InMemoryRelation): PhysicalPlan {
  if (!(cached instanceof CachedPlan)) throw internalError(`The cached table ${cached.name} was never planned.`);
  return cached.plan;
}
