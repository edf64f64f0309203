// A clause may read columns that its input does not output: hidden join keys, or for ORDER BY anything that the select
// list dropped. The projections below it then pass those columns on.
import { project } from '../ir/build.js';
import type { Attribute, Expression } from '../ir/expression.js';
import type { LogicalPlan } from '../ir/plan.js';
import { mapPlanChildren } from '../ir/plan-tree.js';
import { referencesOfAll } from '../ir/properties.js';
import { outputOf, outputSet } from '../ir/schema.js';
import type { Resolved } from './environment.js';

/** The input of an operator that columns from further down can be brought through. */
export function openChild(plan: LogicalPlan): LogicalPlan | undefined {
  const closed = plan.kind === 'Distinct' || plan.kind === 'SubqueryAlias' || plan.kind === 'Expand';
  return 'child' in plan && !closed ? plan.child : undefined;
}

/** Makes `plan` output as many of `wanted` as it can, after its own columns. */
export function expose(plan: LogicalPlan, wanted: Iterable<Attribute>): LogicalPlan {
  const present = outputSet(plan);
  const missing = [...wanted].filter((attribute) => !present.has(attribute));
  if (missing.length === 0) return plan;
  if (plan.kind === 'Project') {
    const child = expose(plan.child, missing);
    const added = missing.flatMap(({ id }) => outputSet(child).get(id) ?? []);
    return added.length > 0 ? project([...plan.projectList, ...added], child) : plan;
  }
  if (plan.kind === 'Aggregate') {
    const added = missing.filter(({ id }) => plan.grouping.some((key) => key.kind === 'Attribute' && key.id === id));
    return { ...plan, aggregates: [...plan.aggregates, ...added] };
  }
  if (plan.kind === 'Join') return mapPlanChildren(plan, (child) => expose(child, missing));
  return 'child' in plan && openChild(plan) ? { ...plan, child: expose(plan.child, missing) } : plan;
}

/** The input's plan, with those of its hidden columns that `expressions` read. */
export function withHiddenColumns({ plan, hidden }: Resolved, expressions: readonly Expression[]): LogicalPlan {
  if (!hidden?.length) return plan;
  const read = referencesOfAll(expressions);
  return expose(
    plan,
    hidden.filter((attribute) => read.has(attribute)),
  );
}

/** Builds an operator that keeps its input's columns, and drops again any that only `expressions` need. */
export function withMissingColumns(
  input: LogicalPlan,
  expressions: readonly Expression[],
  build: (child: LogicalPlan) => LogicalPlan,
): LogicalPlan {
  const child = expose(input, referencesOfAll(expressions));
  return child === input ? build(input) : project(outputOf(input), build(child));
}

/** Drops the columns that were added after `output`, if any were. */
export function narrowed(plan: LogicalPlan, output: readonly Attribute[]): LogicalPlan {
  return outputOf(plan).length > output.length ? project(output, plan) : plan;
}
