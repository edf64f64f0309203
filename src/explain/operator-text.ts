import type { Expression } from '../ir/expression.js';
import { printAll } from '../ir/expression-text.js';
import type { Printer } from '../ir/function-def.js';
import {
  type AggregateExec,
  isJoin,
  type JoinExec,
  type MergingSessionsExec,
  type OriginalSubquery,
  type PhysicalPlan,
  type TakeOrderedAndProjectExec,
} from '../physical/operator.js';
import type { BroadcastMode, ShufflePartitioning } from '../physical/partitioning.js';
import { lacksInput, operatorOutput } from '../physical/properties/output.js';
import { subqueryIdText, subqueryName } from '../physical/subquery.js';
import { quotedName } from '../support/names.js';
import { expressionArgument } from './expression-argument.js';
import { batchScanArguments, deleteArguments, mergeArguments, writeArguments } from './iceberg-text.js';
import {
  ARROW_UDF_TYPE,
  ARROW_UDTF_TYPE,
  argumentsText,
  commandName,
  insertArguments,
  joinTypeText,
  kindText,
  listText,
  logicalNodeText,
  sampleArguments,
  scriptArguments,
} from './logical-text.js';
import { hiveScanArguments, scanProperties } from './scan-text.js';

/** The name that `formatted` mode gives an operator. */
export function operatorName(plan: PhysicalPlan): string {
  switch (plan.kind) {
    case 'FileScanExec':
      return `Scan ${plan.hiveColumns ? 'hive' : plan.table.format} ${plan.table.name.join('.')}`;
    case 'BatchScanExec':
      return `BatchScan ${plan.table.name.join('.')}`;
    case 'WriteTableExec':
      return plan.write.operator;
    case 'OneRowRelationExec':
      return 'Scan OneRowRelation';
    case 'InMemoryTableScanExec':
      return `Scan In-memory table ${plan.relation.cached.name}`;
    case 'ShuffleExchangeExec':
      return 'Exchange';
    case 'DataWritingCommandExec':
      return `Execute ${commandName(plan.command)}`;
    case 'RowCommandExec':
      return `Execute ${plan.command}`;
    case 'StoredSourceExec':
      return 'Scan ExistingRDD mergeMaterializedSource';
    case 'CustomExec':
      return plan.name;
    default:
      return kindText(plan).slice(0, -'Exec'.length);
  }
}

function partitioningText(partitioning: ShufflePartitioning, printer: Printer): string {
  switch (partitioning.kind) {
    case 'single':
      return 'SinglePartition';
    case 'roundRobin':
      return `RoundRobinPartitioning(${partitioning.count})`;
    case 'hash':
      return `hashpartitioning(${printAll(partitioning.keys, printer)}, ${partitioning.count})`;
    case 'range':
      return `rangepartitioning(${printAll(partitioning.order, printer)}, ${partitioning.count})`;
  }
}

function modeText(mode: BroadcastMode, printer: Printer): string {
  if (mode.kind === 'identity') return 'IdentityBroadcastMode';
  return `HashedRelationBroadcastMode(List(${printAll(mode.keys, printer)}),${mode.nullAware})`;
}

function joinArguments(join: JoinExec, printer: Printer): string {
  const [type, condition] = [
    joinTypeText(join, printer),
    join.condition && expressionArgument(join.condition, printer),
  ];
  if (join.kind === 'CartesianProductExec') return argumentsText(condition);
  if (join.kind === 'BroadcastNestedLoopJoinExec') return argumentsText(join.buildSide, type, condition);
  const side = join.kind === 'SortMergeJoinExec' ? undefined : join.buildSide;
  const nullAware = join.kind === 'BroadcastHashJoinExec' ? join.nullAware : undefined;
  return argumentsText(
    listText(join.leftKeys, printer),
    listText(join.rightKeys, printer),
    type,
    side,
    condition,
    nullAware,
    nullAware !== undefined && printer.spark.has('printsSkewOfBroadcastJoins') ? false : undefined,
  );
}

function mergingArguments(plan: MergingSessionsExec, printer: Printer): string {
  const list = (items: readonly Expression[]): string => listText(items, printer);
  const input = [
    `${printer.spark.has('printsSessionKeysAsBuffer') ? 'ArrayBuffer' : 'List'}(${printAll(plan.clusterBy ?? [], printer)})`,
    false,
    list(plan.grouping),
    expressionArgument(plan.session, printer),
  ];
  return argumentsText(...input, list(plan.functions), list(plan.attributes), plan.grouping.length, list(plan.results));
}

function subqueryArguments(plan: OriginalSubquery, printer: Printer): string {
  const [name, id] = [subqueryName(plan, printer.showIds), subqueryIdText(plan, printer.showIds)];
  if (plan.kind === 'SubqueryExec') return argumentsText(name, id);
  const index = printer.spark.has('printsOnePruningKey') ? plan.keyIndex : `[${plan.keyIndex}]`;
  const keys = listText(plan.buildKeys, printer);
  if (plan.kind === 'SubqueryBroadcastExec') return argumentsText(name, index, keys, id);
  return argumentsText(name, index, plan.onlyInBroadcast, logicalNodeText(plan.buildPlan, printer), keys);
}

function aggregateArguments(plan: AggregateExec, printer: Printer): string {
  const label = plan.kind === 'SortAggregateExec' ? 'key' : 'keys';
  return `${label}=[${printAll(plan.grouping, printer)}], functions=[${printAll(plan.functions, printer)}]`;
}

function takeOrderedArguments(plan: TakeOrderedAndProjectExec, printer: Printer): string {
  return argumentsText(
    `limit=${plan.limit}`,
    plan.offset > 0 && !printer.spark.has('hidesOffsetOfTopRows') ? `offset=${plan.offset}` : undefined,
    `orderBy=[${printAll(plan.order, printer, ',')}]`,
    `output=[${printAll(operatorOutput(plan), printer, ',')}]`,
  );
}

/** What follows an operator's name. */
export function operatorArguments(plan: PhysicalPlan, printer: Printer): string {
  if (isJoin(plan)) return joinArguments(plan, printer);
  const list = (items: readonly Expression[]): string => listText(items, printer);
  const planId = (id: number): string | undefined => (printer.showIds ? `[plan_id=${id}]` : undefined);
  switch (plan.kind) {
    case 'FileScanExec':
      return plan.hiveColumns
        ? hiveScanArguments(plan, plan.hiveColumns, printer)
        : scanProperties(plan, printer, false).join(', ');
    case 'RowCommandExec':
      return quotedName(plan.table.name);
    case 'BatchScanExec':
      return batchScanArguments(plan, printer);
    case 'WriteTableExec':
      return writeArguments(plan.write, printer);
    case 'DeleteFromTableExec':
      return deleteArguments(plan.command);
    case 'MergeRowsExec':
      return mergeArguments(plan, printer);
    case 'LocalTableScanExec':
      return argumentsText(plan.rows.length > 0 ? undefined : '<empty>', list(plan.output));
    case 'RangeExec':
      return `(${plan.range.start}, ${plan.range.end}, step=${plan.range.step}, splits=${plan.slices})`;
    case 'InMemoryTableScanExec':
      return argumentsText(list(plan.output), list(plan.predicates));
    case 'UnionLoopExec':
      return argumentsText(
        printer.showIds ? plan.loop.id : undefined,
        list(plan.output),
        plan.loop.limit,
        plan.loop.maxDepth,
      );
    case 'ProjectExec':
      return list(plan.projectList);
    case 'FilterExec':
      return expressionArgument(plan.condition, printer);
    case 'SortExec':
      return argumentsText(list(plan.order), plan.global, 0);
    case 'HashAggregateExec':
    case 'ObjectHashAggregateExec':
    case 'SortAggregateExec':
      return aggregateArguments(plan, printer);
    case 'MergingSessionsExec':
      return mergingArguments(plan, printer);
    case 'UpdatingSessionsExec':
      return argumentsText(false, list(plan.grouping), expressionArgument(plan.session, printer));
    case 'ExpandExec':
      return argumentsText(`[${plan.projections.map((row) => list(row) || '[]').join(', ')}]`, list(plan.output));
    case 'GenerateExec':
      return argumentsText(printer.print(plan.generator), list(plan.required), plan.outer, list(plan.results));
    case 'WindowExec':
      return argumentsText(list(plan.windowExpressions), list(plan.partition), list(plan.order));
    case 'WindowGroupLimitExec':
      return argumentsText(list(plan.partition), list(plan.order), printer.print(plan.rank), plan.limit, plan.mode);
    case 'CollectLimitExec':
    case 'LocalLimitExec':
      return argumentsText(plan.limit, plan.offset > 0 ? plan.offset : undefined);
    case 'GlobalLimitExec':
      return argumentsText(plan.limit, plan.offset);
    case 'TakeOrderedAndProjectExec':
      return takeOrderedArguments(plan, printer);
    case 'SparkScriptTransformationExec':
      return scriptArguments(plan.script, listText(plan.output, printer), 'ScriptTransformationIOSchema');
    case 'SampleExec':
      return sampleArguments(plan.fraction, plan.seed, printer);
    case 'CoalesceExec':
      return `${plan.partitions}`;
    case 'BatchEvalPythonExec':
      return argumentsText(list(plan.udfs), list(plan.results), plan.arrow ? ARROW_UDF_TYPE : undefined);
    case 'BatchEvalPythonUDTFExec':
      return argumentsText(
        printer.print(plan.udtf),
        list(plan.required),
        list(plan.results),
        plan.arrow ? ARROW_UDTF_TYPE : undefined,
      );
    case 'DataWritingCommandExec':
      return insertArguments(plan.command, printer);
    case 'AdaptiveSparkPlanExec':
      return 'isFinalPlan=false';
    case 'ShuffleExchangeExec':
      return argumentsText(
        partitioningText(plan.partitioning, printer),
        plan.reason,
        plan.advisorySize,
        planId(plan.planId),
      );
    case 'BroadcastExchangeExec':
      return argumentsText(modeText(plan.mode, printer), planId(plan.planId));
    case 'ReusedExchangeExec':
      return argumentsText(list(plan.output), operatorText(plan.target, printer));
    case 'SubqueryExec':
    case 'SubqueryBroadcastExec':
    case 'SubqueryAdaptiveBroadcastExec':
      return subqueryArguments(plan, printer);
    case 'ReusedSubqueryExec':
      return operatorText(plan.target, printer);
    case 'CustomExec':
      return list(plan.expressions);
    case 'OneRowRelationExec':
    case 'UnionExec':
    case 'WriteFilesExec':
    case 'ColumnarToRowExec':
    case 'RowToColumnarExec':
    case 'StoredSourceExec':
      return '';
  }
}

/** One operator, without its children or its stage. With `verbose`, an aggregate also lists its output. */
export function operatorText(plan: PhysicalPlan, printer: Printer, verbose = false): string {
  const [name, text] = [operatorName(plan), operatorArguments(plan, printer)];
  switch (plan.kind) {
    case 'FileScanExec':
      return plan.hiveColumns ? `${name} ${text}` : `File${name}[${printAll(plan.output, printer, ',')}] ${text}`;
    case 'BatchScanExec':
      return `${name}[${printAll(plan.output, printer)}] ${text}`;
    case 'MergeRowsExec':
      return `${plan.kind}[${printAll(plan.output, printer)}]`;
    case 'OneRowRelationExec':
    case 'StoredSourceExec':
      return `${name}[${printAll(plan.output, printer, ',')}]`;
    case 'HashAggregateExec':
    case 'ObjectHashAggregateExec':
    case 'SortAggregateExec':
      return `${name}(${text}${verbose ? `, output=[${printAll(operatorOutput(plan), printer)}]` : ''})`;
    case 'TakeOrderedAndProjectExec':
      return `${name}(${text})`;
    default:
      return `${lacksInput(plan) ? '!' : ''}${name}${text && ` ${text}`}`;
  }
}
