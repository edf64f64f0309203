import { aliasAs } from '../../ir/build.js';
import type { NamedExpression } from '../../ir/expression.js';
import { zip } from '../../support/collections.js';
import { cachedPlanOf } from '../cached-plan.js';
import type { InMemoryTableScanExec, PhysicalPlan } from '../operator.js';
import { operatorOutput } from './output.js';

/** A scan of a cached table, seen as a projection over the plan that fills it. */
export function cachedSource({ relation }: InMemoryTableScanExec): {
  readonly plan: PhysicalPlan;
  readonly columns: readonly NamedExpression[];
} {
  const plan = cachedPlanOf(relation);
  return { plan, columns: zip(operatorOutput(plan), relation.output).map(([from, to]) => aliasAs(from, to)) };
}
