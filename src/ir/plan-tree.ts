import { mapSame, updated } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { traversal } from '../tree/traversal.js';
import type { Whole } from '../tree/whole.js';
import { aliasAs } from './build.js';
import { type Attribute, type Expression, isNamed, type NamedExpression } from './expression.js';
import { mapOrders, type Rewrite } from './expression-tree.js';
import { mapClauses, mapSearch } from './iceberg-plan.js';
import type { Filter, Join, LogicalPlan, Project, WithCTE } from './plan.js';

type PlanRewrite = (plan: LogicalPlan) => LogicalPlan;

function mapDefinitions({ definitions }: WithCTE, change: PlanRewrite): WithCTE['definitions'] {
  return mapSame(definitions, (definition) => {
    const next = change(definition);
    if (next.kind !== 'CTERelationDef') throw internalError(`A rewrite turned a CTE definition into ${next.kind}.`);
    return next;
  });
}

function joinWith(join: Join, left: LogicalPlan, right: LogicalPlan, condition: Expression | undefined): Join {
  const { kind, joinType, exists, hint, origin, span, tags } = join;
  return { kind, left, right, joinType, exists, condition, hint, origin, span, tags } satisfies Whole<Join>;
}

/** The children of every kind, in Spark's visiting order. Returns `plan` when none changes. The commonest go first. */
export function mapPlanChildren(plan: LogicalPlan, change: PlanRewrite): LogicalPlan {
  const { kind } = plan;
  switch (kind) {
    case 'Project': {
      const child = change(plan.child);
      if (child === plan.child) return plan;
      return { kind, projectList: plan.projectList, child, tags: plan.tags } satisfies Whole<Project>;
    }
    case 'Filter': {
      const child = change(plan.child);
      return child === plan.child ? plan : ({ kind, condition: plan.condition, child } satisfies Whole<Filter>);
    }
    case 'Join': {
      const left = change(plan.left);
      const right = change(plan.right);
      return left === plan.left && right === plan.right ? plan : joinWith(plan, left, right, plan.condition);
    }
    case 'Relation':
    case 'LocalRelation':
    case 'OneRowRelation':
    case 'Range':
    case 'InMemoryRelation':
    case 'CTERelationRef':
    case 'DeleteFromTable':
    case 'UnionLoopRef':
      return plan;
    case 'Intersect':
    case 'Except': {
      const left = change(plan.left);
      const right = change(plan.right);
      return left === plan.left && right === plan.right ? plan : { ...plan, left, right };
    }
    case 'Union':
    case 'RowCommand': {
      const children = mapSame(plan.children, change);
      return children === plan.children ? plan : { ...plan, children };
    }
    case 'UnionLoop': {
      const anchor = change(plan.anchor);
      const recursion = change(plan.recursion);
      return anchor === plan.anchor && recursion === plan.recursion ? plan : { ...plan, anchor, recursion };
    }
    case 'WithCTE': {
      const definitions = mapDefinitions(plan, change);
      const child = change(plan.child);
      return definitions === plan.definitions && child === plan.child ? plan : { ...plan, definitions, child };
    }
    default: {
      const child = change(plan.child);
      return child === plan.child ? plan : { ...plan, child };
    }
  }
}

/** Walks over a plan's operators. None enters a subquery; see `subqueries.ts` for those that do. */
export const planTree = traversal(mapPlanChildren);

/** Rewrites a list of columns. One that turns into an unnamed expression keeps its name and id through an alias. */
export function mapNamed(list: readonly NamedExpression[], change: Rewrite): readonly NamedExpression[] {
  return mapSame(list, (item): NamedExpression => {
    const next = change(item);
    if (next === item) return item;
    return isNamed(next) ? next : aliasAs(next, item);
  });
}

/** Rewrites a list that can hold attributes only; any other result leaves the attribute as it was. */
export function mapAttributes(list: readonly Attribute[], change: Rewrite): readonly Attribute[] {
  return mapSame(list, (item) => {
    const next = change(item);
    return next.kind === 'Attribute' ? next : item;
  });
}

export function mapList(list: readonly Expression[], change: Rewrite): readonly Expression[] {
  return mapSame(list, change);
}

export function mapRows(rows: readonly (readonly Expression[])[], change: Rewrite): readonly (readonly Expression[])[] {
  return mapSame(rows, (row) => mapList(row, change));
}

/**
 * Rewrites each top-level expression that an operator evaluates. Attributes that it only produces, such as a leaf's
 * output, are not visited.
 */
export function mapExpressions(plan: LogicalPlan, change: Rewrite): LogicalPlan {
  switch (plan.kind) {
    case 'Project': {
      const projectList = mapNamed(plan.projectList, change);
      if (projectList === plan.projectList) return plan;
      return { kind: 'Project', projectList, child: plan.child, tags: plan.tags } satisfies Whole<Project>;
    }
    case 'Filter':
    case 'Join':
    case 'DomainJoin': {
      if (!plan.condition) return plan;
      const condition = change(plan.condition);
      if (condition === plan.condition) return plan;
      if (plan.kind === 'Filter') return { kind: 'Filter', condition, child: plan.child } satisfies Whole<Filter>;
      return plan.kind === 'Join' ? joinWith(plan, plan.left, plan.right, condition) : { ...plan, condition };
    }
    case 'LateralJoin': {
      const right = change(plan.right);
      if (right.kind !== 'LateralSubquery') throw internalError(`A rewrite turned a lateral query into ${right.kind}.`);
      const condition = plan.condition && change(plan.condition);
      return right === plan.right && condition === plan.condition ? plan : { ...plan, right, condition };
    }
    case 'Aggregate': {
      const grouping = mapList(plan.grouping, change);
      const aggregates = mapNamed(plan.aggregates, change);
      return grouping === plan.grouping && aggregates === plan.aggregates ? plan : { ...plan, grouping, aggregates };
    }
    case 'Expand': {
      const projections = mapRows(plan.projections, change);
      return projections === plan.projections ? plan : { ...plan, projections };
    }
    case 'Generate': {
      const generator = change(plan.generator);
      return generator === plan.generator ? plan : { ...plan, generator };
    }
    case 'Window': {
      const windowExpressions = mapNamed(plan.windowExpressions, change);
      const partition = mapList(plan.partition, change);
      const order = mapOrders(plan.order, change);
      const same = windowExpressions === plan.windowExpressions && partition === plan.partition && order === plan.order;
      return same ? plan : { ...plan, windowExpressions, partition, order };
    }
    case 'WindowGroupLimit': {
      const partition = mapList(plan.partition, change);
      const order = mapOrders(plan.order, change);
      const rank = change(plan.rank);
      const same = partition === plan.partition && order === plan.order && rank === plan.rank;
      return same ? plan : { ...plan, partition, order, rank };
    }
    case 'Sort': {
      const order = mapOrders(plan.order, change);
      return order === plan.order ? plan : { ...plan, order };
    }
    case 'GlobalLimit':
    case 'LocalLimit':
    case 'Offset': {
      const count = change(plan.count);
      return count === plan.count ? plan : { ...plan, count };
    }
    case 'RepartitionByExpression':
    case 'RebalancePartitions': {
      const keys = mapList(plan.keys, change);
      return keys === plan.keys ? plan : { ...plan, keys };
    }
    case 'BatchEvalPython': {
      const udfs = mapList(plan.udfs, change);
      return udfs === plan.udfs ? plan : { ...plan, udfs };
    }
    case 'BatchEvalPythonUDTF': {
      const udtf = change(plan.udtf);
      const required = mapAttributes(plan.required, change);
      return udtf === plan.udtf && required === plan.required ? plan : { ...plan, udtf, required };
    }
    case 'WriteTable':
      return updated(plan, { search: plan.search && mapSearch(plan.search, change) });
    case 'MergeRows':
      return updated(plan, { clauses: mapClauses(plan.clauses, change) });
    case 'InsertIntoFiles': {
      const partitionColumns = mapAttributes(plan.partitionColumns, change);
      return partitionColumns === plan.partitionColumns ? plan : { ...plan, partitionColumns };
    }
    case 'Relation':
    case 'LocalRelation':
    case 'OneRowRelation':
    case 'Range':
    case 'InMemoryRelation':
    case 'CTERelationRef':
    case 'UnionLoopRef':
    case 'Distinct':
    case 'Union':
    case 'Intersect':
    case 'Except':
    case 'Sample':
    case 'ScriptTransformation':
    case 'Repartition':
    case 'ResolvedHint':
    case 'SubqueryAlias':
    case 'View':
    case 'Subquery':
    case 'WithCTE':
    case 'CTERelationDef':
    case 'UnionLoop':
    case 'WriteFiles':
    case 'DeleteFromTable':
    case 'RowCommand':
      return plan;
  }
}

export function expressionsOf(plan: LogicalPlan): readonly Expression[] {
  if (plan.kind === 'Project') return plan.projectList;
  if (plan.kind === 'Filter') return [plan.condition];
  if (plan.kind === 'Aggregate') return [...plan.grouping, ...plan.aggregates];
  const found: Expression[] = [];
  mapExpressions(plan, (expression) => {
    found.push(expression);
    return expression;
  });
  return found;
}
