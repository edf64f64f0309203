import type { AggregateCall, Expression } from '../ir/expression.js';
import { mapOrders, type Rewrite } from '../ir/expression-tree.js';
import { mapClauses } from '../ir/iceberg-plan.js';
import { mapAttributes, mapList, mapNamed, mapRows } from '../ir/plan-tree.js';
import { at, mapSame, updated } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { traversal } from '../tree/traversal.js';
import type { PhysicalPlan } from './operator.js';
import type { ShufflePartitioning } from './partitioning.js';

/** The children of every kind, in Spark's visiting order. Returns `plan` when none changes. */
export function mapOperatorChildren(plan: PhysicalPlan, change: (child: PhysicalPlan) => PhysicalPlan): PhysicalPlan {
  if ('child' in plan) {
    const child = change(plan.child);
    return child === plan.child ? plan : { ...plan, child };
  }
  if ('left' in plan) {
    const left = change(plan.left);
    const right = change(plan.right);
    return left === plan.left && right === plan.right ? plan : { ...plan, left, right };
  }
  if ('children' in plan) return updated(plan, { children: mapSame(plan.children, change) });
  return plan;
}

/** Walks over a plan's operators. None enters a subquery, or the target of a reuse. */
export const operatorTree = traversal(mapOperatorChildren);

export function withChildren(plan: PhysicalPlan, children: readonly PhysicalPlan[]): PhysicalPlan {
  let index = 0;
  return mapOperatorChildren(plan, () => at(children, index++));
}

function mapCalls(calls: readonly AggregateCall[], change: Rewrite): readonly AggregateCall[] {
  return mapSame(calls, (call) => {
    const next = change(call);
    if (next.kind !== 'AggregateCall') throw internalError(`A rewrite turned an aggregate function into ${next.kind}.`);
    return next;
  });
}

function mapPartitioning(partitioning: ShufflePartitioning, change: Rewrite): ShufflePartitioning {
  if (partitioning.kind === 'hash') return updated(partitioning, { keys: mapList(partitioning.keys, change) });
  if (partitioning.kind === 'range') return updated(partitioning, { order: mapOrders(partitioning.order, change) });
  return partitioning;
}

/** Rewrites each top-level expression that an operator evaluates. Attributes that it only produces are not visited. */
export function mapOperatorExpressions(plan: PhysicalPlan, change: Rewrite): PhysicalPlan {
  switch (plan.kind) {
    case 'FileScanExec':
      return updated(plan, {
        partitionFilters: mapList(plan.partitionFilters, change),
        dataFilters: mapList(plan.dataFilters, change),
      });
    case 'BatchScanExec':
      return updated(plan, { runtimeFilters: mapList(plan.runtimeFilters, change) });
    case 'MergeRowsExec':
      return updated(plan, { clauses: mapClauses(plan.clauses, change) });
    case 'InMemoryTableScanExec':
      return updated(plan, { predicates: mapList(plan.predicates, change) });
    case 'ProjectExec':
      return updated(plan, { projectList: mapNamed(plan.projectList, change) });
    case 'FilterExec':
      return updated(plan, { condition: change(plan.condition) });
    case 'SortExec':
      return updated(plan, { order: mapOrders(plan.order, change) });
    case 'HashAggregateExec':
    case 'ObjectHashAggregateExec':
    case 'SortAggregateExec':
    case 'MergingSessionsExec':
      return updated(plan, {
        grouping: mapNamed(plan.grouping, change),
        functions: mapCalls(plan.functions, change),
        results: mapNamed(plan.results, change),
      });
    case 'UpdatingSessionsExec':
      return updated(plan, { grouping: mapAttributes(plan.grouping, change) });
    case 'ExpandExec':
      return updated(plan, { projections: mapRows(plan.projections, change) });
    case 'GenerateExec':
      return updated(plan, { generator: change(plan.generator), required: mapAttributes(plan.required, change) });
    case 'WindowExec':
      return updated(plan, {
        windowExpressions: mapNamed(plan.windowExpressions, change),
        partition: mapList(plan.partition, change),
        order: mapOrders(plan.order, change),
      });
    case 'WindowGroupLimitExec':
      return updated(plan, {
        partition: mapList(plan.partition, change),
        order: mapOrders(plan.order, change),
        rank: change(plan.rank),
      });
    case 'TakeOrderedAndProjectExec':
      return updated(plan, { order: mapOrders(plan.order, change), projectList: mapNamed(plan.projectList, change) });
    case 'BatchEvalPythonExec':
      return updated(plan, { udfs: mapList(plan.udfs, change) });
    case 'BatchEvalPythonUDTFExec':
      return updated(plan, { udtf: change(plan.udtf), required: mapAttributes(plan.required, change) });
    case 'BroadcastHashJoinExec':
    case 'ShuffledHashJoinExec':
    case 'SortMergeJoinExec':
      return updated(plan, {
        leftKeys: mapList(plan.leftKeys, change),
        rightKeys: mapList(plan.rightKeys, change),
        condition: plan.condition && change(plan.condition),
      });
    case 'BroadcastNestedLoopJoinExec':
    case 'CartesianProductExec':
      return updated(plan, { condition: plan.condition && change(plan.condition) });
    case 'ShuffleExchangeExec':
      return updated(plan, { partitioning: mapPartitioning(plan.partitioning, change) });
    case 'SubqueryBroadcastExec':
    case 'SubqueryAdaptiveBroadcastExec':
      return updated(plan, { buildKeys: mapList(plan.buildKeys, change) });
    case 'CustomExec':
      return updated(plan, { expressions: mapList(plan.expressions, change) });
    case 'LocalTableScanExec':
    case 'OneRowRelationExec':
    case 'RangeExec':
    case 'UnionLoopExec':
    case 'CollectLimitExec':
    case 'GlobalLimitExec':
    case 'LocalLimitExec':
    case 'SampleExec':
    case 'SparkScriptTransformationExec':
    case 'UnionExec':
    case 'CoalesceExec':
    case 'DataWritingCommandExec':
    case 'RowCommandExec':
    case 'StoredSourceExec':
    case 'WriteFilesExec':
    case 'WriteTableExec':
    case 'DeleteFromTableExec':
    case 'ColumnarToRowExec':
    case 'RowToColumnarExec':
    case 'AdaptiveSparkPlanExec':
    case 'BroadcastExchangeExec':
    case 'ReusedExchangeExec':
    case 'SubqueryExec':
    case 'ReusedSubqueryExec':
      return plan;
  }
}

export function operatorExpressions(plan: PhysicalPlan): readonly Expression[] {
  if (plan.kind === 'ProjectExec') return plan.projectList;
  if (plan.kind === 'FilterExec') return [plan.condition];
  const found: Expression[] = [];
  mapOperatorExpressions(plan, (expression) => {
    found.push(expression);
    return expression;
  });
  return found;
}
