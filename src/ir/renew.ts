// Changing the ids that operators produce, and keeping the operators above them in step.
import { mapSame } from '../support/collections.js';
import type { Context } from '../support/context.js';
import { typeEquals } from '../types/data-type.js';
import { attributeWith } from './build.js';
import { type Attribute, type Expression, holdsPlan, type NamedExpression } from './expression.js';
import { expressionTree, mapExpressionChildren, type Rewrite } from './expression-tree.js';
import { oncePerRepeat } from './once.js';
import { expressionHas, planHas } from './patterns.js';
import type { LogicalPlan } from './plan.js';
import { mapExpressions, mapList, mapPlanChildren } from './plan-tree.js';
import { outputOf, outputSet } from './schema.js';
import { hasSubquery, subqueriesOf } from './subqueries.js';

/** What became of attributes, by their old ids. */
type Changes = Map<number, Attribute>;
type PlanRewrite = (plan: LogicalPlan) => LogicalPlan;

function noteChanges(before: LogicalPlan, after: LogicalPlan, changes: Changes): Changes {
  if (before === after) return changes;
  const [olds, columns] = [outputOf(before), outputOf(after)];
  if (olds === columns) return changes;
  olds.forEach((old, position) => {
    const next = columns[position] ?? old;
    const same = old.id === next.id && old.nullable === next.nullable && typeEquals(old.type, next.type);
    if (!same && !changes.has(old.id)) changes.set(old.id, next);
  });
  return changes;
}

function changed(attribute: Attribute, changes: Changes): Attribute {
  const next = changes.get(attribute.id);
  return next ? attributeWith(attribute, next.id, next.type, next.nullable) : attribute;
}

/** An alias that only carries an outer column into a list of columns, and shares its id. */
export function isBareOuterReference(e: Expression): boolean {
  return e.kind === 'Alias' && e.child.kind === 'OuterReference' && e.child.attribute.id === e.id;
}

function changeOuterReferences(root: LogicalPlan, changes: Changes): LogicalPlan {
  const change: Rewrite = (e) => {
    if (!expressionHas(e, 'OuterReference')) return e;
    if (e.kind === 'OuterReference') {
      return changes.has(e.attribute.id) ? { ...e, attribute: changed(e.attribute, changes) } : e;
    }
    const next = mapExpressionChildren(e, change);
    if (next.kind === 'Alias' && isBareOuterReference(e)) return { ...next, id: changes.get(next.id)?.id ?? next.id };
    return holdsPlan(next) ? { ...next, plan: changeOuterReferences(next.plan, changes) } : next;
  };
  return transformUpWithNewOutput(
    root,
    (plan) => mapExpressions(plan, change),
    (plan) => planHas(plan, 'OuterReference'),
  );
}

function following(changes: Changes): Rewrite {
  const change: Rewrite = oncePerRepeat((e) => {
    if (e.kind === 'Attribute') return changed(e, changes);
    const next = mapExpressionChildren(e, change);
    return next !== e && holdsPlan(next) ? { ...next, plan: changeOuterReferences(next.plan, changes) } : next;
  });
  return changes.size === 0 ? (e) => e : change;
}

/** Replaces children by plans with as many columns, and makes the operator read the new columns in place of the old. */
export function replaceChildren(plan: LogicalPlan, replace: PlanRewrite): LogicalPlan {
  const changes: Changes = new Map();
  const next = mapPlanChildren(plan, (child) => {
    const replacement = replace(child);
    noteChanges(child, replacement, changes);
    return replacement;
  });
  if (changes.size === 0) return next;
  const adopted = mapExpressions(next, following(changes));
  // These two kinds of operator store a list of output columns, which may include their child's, so that list must
  // follow too.
  const follow = (columns: readonly Attribute[]): readonly Attribute[] =>
    columns.map((column) => ({ ...column, id: changed(column, changes).id }));
  if (adopted.kind === 'Generate') return { ...adopted, generatorOutput: follow(adopted.generatorOutput) };
  return adopted.kind === 'Expand' ? { ...adopted, output: follow(adopted.output) } : adopted;
}

/** Like `replaceChildren`, for the plans of the operator's subqueries. */
export function replaceSubqueryPlans(plan: LogicalPlan, replace: PlanRewrite): LogicalPlan {
  if (subqueriesOf(plan).length === 0) return plan;
  const rewrite: Rewrite = (e) => {
    if (!holdsPlan(e)) return e;
    const next = replace(e.plan);
    if (next === e.plan) return e;
    const changes = noteChanges(e.plan, next, new Map());
    const adopt = following(changes);
    return e.kind === 'DynamicPruningSubquery'
      ? { ...e, plan: next, buildKeys: mapList(e.buildKeys, adopt) }
      : { ...e, plan: next, joinCondition: mapList(e.joinCondition, adopt) };
  };
  const next = mapExpressions(plan, (e) => expressionTree.transformUp(e, rewrite, hasSubquery));
  if (plan.kind !== 'LateralJoin' || next.kind !== 'LateralJoin' || !next.condition) return next;
  const changes = noteChanges(plan.right.plan, next.right.plan, new Map());
  return { ...next, condition: following(changes)(next.condition) };
}

/** A bottom-up walk whose `rewrite` may change the ids, types or nullability of columns, but not their positions. */
export function transformUpWithNewOutput(
  root: LogicalPlan,
  rewrite: PlanRewrite,
  enter?: (plan: LogicalPlan) => boolean,
): LogicalPlan {
  const walk: PlanRewrite = (plan) => (enter && !enter(plan) ? plan : rewrite(replaceChildren(plan, walk)));
  return walk(root);
}

export function renewEach(columns: readonly Attribute[], context: Context): readonly Attribute[] {
  return columns.map((column) => attributeWith(column, context.nextId(), column.type, column.nullable));
}

/** A column that is listed twice gets one new id. */
export function renewColumns(columns: readonly Attribute[], context: Context): readonly Attribute[] {
  const ids = new Map<number, number>();
  return columns.map((column) => {
    const id = ids.get(column.id) ?? context.nextId();
    ids.set(column.id, id);
    return { ...column, id };
  });
}

function renewAliases(columns: readonly NamedExpression[], context: Context): readonly NamedExpression[] {
  return mapSame(columns, (column) =>
    column.kind === 'Alias' && !isBareOuterReference(column) ? { ...column, id: context.nextId() } : column,
  );
}

/** Gives fresh ids to the columns that this one operator produces. */
function renewProduced(plan: LogicalPlan, context: Context): LogicalPlan {
  // Spark does not renew a scan that its table has built.
  if (plan.kind === 'Relation' && plan.scan) return plan;
  switch (plan.kind) {
    case 'Relation':
    case 'LocalRelation':
    case 'Range':
    case 'InMemoryRelation':
    case 'UnionLoopRef':
    case 'ScriptTransformation':
      return { ...plan, output: renewEach(plan.output, context) };
    case 'Expand': {
      const passed = context.spark.has('renewsCopiesInPart') ? outputSet(plan.child) : undefined;
      return {
        ...plan,
        output: plan.output.map((column) => (passed?.has(column) ? column : { ...column, id: context.nextId() })),
      };
    }
    case 'CTERelationRef':
      return { ...plan, output: renewColumns(plan.output, context) };
    case 'Project':
      return { ...plan, projectList: renewAliases(plan.projectList, context) };
    case 'Aggregate':
      return { ...plan, aggregates: renewAliases(plan.aggregates, context) };
    case 'Window':
      return { ...plan, windowExpressions: renewAliases(plan.windowExpressions, context) };
    case 'Generate':
      if (plan.generatorOutput.some((column) => outputSet(plan.child).has(column))) return plan;
      return { ...plan, generatorOutput: renewEach(plan.generatorOutput, context) };

    default:
      return plan;
  }
}

/** One operator with fresh ids, over the children and subquery plans that `renew` gives in place of its own. */
export function renewOperator(plan: LogicalPlan, renew: PlanRewrite, context: Context): LogicalPlan {
  // Subqueries go first, so that all their outer references then follow the children's new ids.
  return renewProduced(replaceChildren(replaceSubqueryPlans(plan, renew), renew), context);
}

/**
 * A copy whose columns have fresh ids, with `finish` applied to each operator. As in Spark, subqueries, loops, Python
 * results and lambda variables keep their ids.
 */
export function renewIds(root: LogicalPlan, context: Context, finish: PlanRewrite = (plan) => plan): LogicalPlan {
  const renew: PlanRewrite = (plan) => finish(renewOperator(plan, renew, context));
  return renew(root);
}
