import type { AttributeSet } from '../../ir/attribute-set.js';
import { project } from '../../ir/build.js';
import type { NamedExpression } from '../../ir/expression.js';
import { type Generate, isLeftExistence, type LogicalPlan, type Project } from '../../ir/plan.js';
import { mapPlanChildren } from '../../ir/plan-tree.js';
import { planReferences, referencesOf } from '../../ir/properties.js';
import { outputOf, outputSet } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { equals } from '../../tree/equality.js';
import { generatorNestedColumnAliasing } from '../nested/generator-nested-column-aliasing.js';
import { nestedColumnAliasing } from '../nested/nested-column-aliasing.js';
import { pruned } from '../plans.js';
import type { OptimizerContext, Rule } from '../rule.js';
import { hasConflictingSubquery } from './push-predicate-through-non-join.js';

/** Makes a function that keeps, of a row of `plan`, the items whose columns are `required`. */
function pickerOf(plan: LogicalPlan, required: AttributeSet): <T>(row: readonly T[]) => T[] {
  const columns = outputOf(plan);
  return (row) => row.filter((_, index) => required.has(at(columns, index)));
}

function pruneGenerate(plan: Generate, required: AttributeSet): LogicalPlan {
  const read = referencesOf(plan.generator);
  const child = pruned(plan.child, required.union(read));
  const unrequired = outputOf(child).flatMap((column, index) =>
    read.has(column) && !required.has(column) ? [index] : [],
  );
  return child === plan.child && equals(unrequired, plan.unrequired) ? plan : { ...plan, child, unrequired };
}

/** `plan` without the columns that it computes and that are not `required`. */
function withoutUnusedColumns(plan: LogicalPlan, required: AttributeSet): LogicalPlan {
  if (outputSet(plan).subsetOf(required)) return plan;
  const used = (columns: readonly NamedExpression[]): NamedExpression[] =>
    columns.filter((column) => required.has(column));
  switch (plan.kind) {
    case 'Project':
      return { ...plan, projectList: used(plan.projectList) };
    case 'Aggregate':
      return { ...plan, aggregates: used(plan.aggregates) };
    case 'Expand': {
      const pick = pickerOf(plan, required);
      return { ...plan, projections: plan.projections.map(pick), output: pick(plan.output) };
    }
    case 'Generate':
      return pruneGenerate(plan, required);
    case 'Union': {
      const pick = pickerOf(plan, required);
      return { ...plan, children: plan.children.map((branch) => project(pick(outputOf(branch)), branch)) };
    }
    case 'Window': {
      const windowExpressions = used(plan.windowExpressions);
      if (windowExpressions.length === plan.windowExpressions.length) return plan;
      return windowExpressions.length === 0 ? plan.child : { ...plan, windowExpressions };
    }
    case 'WithCTE':
      return { ...plan, child: pruned(plan.child, required) };
    default:
      return plan;
  }
}

/** These read every column of their input, whether or not an expression names it. */
const READS_ALL: ReadonlySet<LogicalPlan['kind']> = new Set([
  'Intersect',
  'Except',
  'Distinct',
  'Union',
  'UnionLoop',
  'WithCTE',
]);

function pruneBelowProject(plan: Project, context: OptimizerContext): LogicalPlan {
  const { child } = plan;
  const narrowed = withoutUnusedColumns(child, planReferences(plan));
  if (narrowed !== child) return { ...plan, child: narrowed };
  if (READS_ALL.has(child.kind)) return plan;
  const aliased = aliasNestedColumns(plan, context);
  if (aliased) return aliased;
  if (child.kind === 'Project') return plan;
  const required = planReferences(child).union(planReferences(plan));
  const withNarrowInputs = mapPlanChildren(child, (input) => pruned(input, required));
  return withNarrowInputs === child ? plan : { ...plan, child: withNarrowInputs };
}

function aliasNestedColumns(plan: LogicalPlan, context: OptimizerContext): LogicalPlan | undefined {
  return generatorNestedColumnAliasing(plan, context) ?? nestedColumnAliasing(plan, context);
}

/** Drops columns that nothing reads, by narrowing operators or putting projections below them. */
export const columnPruning: Rule = {
  name: 'ColumnPruning',
  order: 'topDown',
  rewrite(plan, context) {
    if (plan.kind === 'Project') return pruneBelowProject(plan, context);
    if (plan.kind === 'Join' && isLeftExistence(plan.joinType)) {
      const right = pruned(plan.right, planReferences(plan));
      return right === plan.right ? plan : { ...plan, right };
    }
    if (plan.kind === 'Aggregate' || plan.kind === 'Expand') {
      const child = pruned(plan.child, planReferences(plan));
      if (child !== plan.child) return { ...plan, child };
    }
    return aliasNestedColumns(plan, context) ?? plan;
  },
  // A projection below a filter has carried the pruning further down by now, and would only fight predicate push-down.
  finish(plan) {
    if (plan.kind !== 'Project' || plan.child.kind !== 'Filter' || plan.child.child.kind !== 'Project') return plan;
    const { projectList, child } = plan.child.child;
    if (projectList.some(({ kind }) => kind === 'Alias') || hasConflictingSubquery(plan.child.condition, child))
      return plan;
    return { ...plan, child: { ...plan.child, child } };
  },
};
