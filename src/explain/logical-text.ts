import type { Expression } from '../ir/expression.js';
import { printAll } from '../ir/expression-text.js';
import type { Printer } from '../ir/function-def.js';
import { buildsScans } from '../ir/iceberg-table.js';
import type { InsertIntoFiles, Join, LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import type { Statistics } from '../ir/statistics.js';
import type { FileFormat } from '../ir/table.js';
import { bytesText, roundedCount } from '../support/bytes.js';
import { isDrawnSeed } from '../support/context.js';
import { qualifiedName, quotedName } from '../support/names.js';
import type { Script } from '../syntax/query.js';
import { DOUBLE } from '../types/data-type.js';
import { valueText } from '../types/value-text.js';
import { expressionArgument } from './expression-argument.js';
import { hiveInsertArguments, hiveRelationText } from './hive-text.js';
import { deleteArguments, mergeArguments, writeArguments } from './iceberg-text.js';

type Argument = string | number | boolean | undefined;

/** Spark leaves out absent arguments and empty lists. */
export function argumentsText(...items: readonly Argument[]): string {
  return items.filter((item) => item !== undefined && item !== '').join(', ');
}

export function listText(items: readonly Expression[], printer: Printer): string {
  return items.length > 0 ? `[${printAll(items, printer)}]` : '';
}

/** The numbers by which Spark tells the Python worker how to call a function. */
export const [ARROW_UDF_TYPE, ARROW_UDTF_TYPE] = [101, 301];

export const FORMAT_NAMES: Readonly<Record<FileFormat, string>> = {
  parquet: 'Parquet',
  orc: 'ORC',
  csv: 'CSV',
  json: 'JSON',
  text: 'Text',
  xml: 'XML',
};

export function commandName(plan: InsertIntoFiles): string {
  return plan.table.provider.insert === 'hive' ? 'InsertIntoHiveTable' : 'InsertIntoHadoopFsRelationCommand';
}

export function insertArguments(plan: Omit<InsertIntoFiles, 'child' | 'kind'>, printer: Printer): string {
  const { name, location, bucketing, format, options } = plan.table;
  if (plan.table.provider.insert === 'hive') return hiveInsertArguments(plan);
  const bracketed = (items: readonly string[]): string => (items.length > 0 ? `[${items.join(', ')}]` : '');
  const pairs = (entries: Iterable<readonly [string, string]>): string =>
    bracketed([...entries].map(([key, value]) => `${key}=${value}`));
  const withPaths = printer.showIds || name.length === 0;
  return argumentsText(
    withPaths ? location : undefined,
    pairs(plan.staticPartitions),
    plan.ifPartitionNotExists,
    listText(plan.partitionColumns, printer),
    bucketing && `${bucketing.count} buckets, bucket columns: ${bracketed(bucketing.columns)}`,
    bucketing?.sortColumns.length ? `sort columns: ${bracketed(bucketing.sortColumns)}` : undefined,
    FORMAT_NAMES[format],
    pairs(withPaths ? [...options, ['path', location]] : options),
    plan.overwrite ? 'Overwrite' : 'Append',
    quotedName(name),
    withPaths && name.length > 0
      ? `org.apache.spark.sql.execution.datasources.InMemoryFileIndex(${location})`
      : undefined,
    bracketed(plan.columnNames),
  );
}

export function joinTypeText(join: Pick<Join, 'joinType' | 'exists'>, printer: Printer): string {
  return join.exists ? `ExistenceJoin(${printer.print(join.exists)})` : join.joinType;
}

export function scriptArguments(script: Script, columns: string, schemaClass: string): string {
  const formats = [script.inputFormat, script.outputFormat].map(
    (pairs) => `List(${pairs.map((pair) => `(${pair})`).join(', ')})`,
  );
  return `${script.command}, ${columns}, ${schemaClass}(${formats},None,None,List(),List(),None,None,${script.schemaless})`;
}

export function sampleArguments(fraction: number, seed: bigint, printer: Printer): string {
  const shownSeed = printer.showIds || !isDrawnSeed(seed) ? `${seed}` : undefined;
  return argumentsText('0.0', valueText(fraction, DOUBLE, printer.timeZone), false, shownSeed);
}

export function statisticsText({ sizeInBytes, rowCount }: Statistics): string {
  const rows = rowCount === undefined ? '' : `, rowCount=${roundedCount(rowCount)}`;
  return `Statistics(sizeInBytes=${bytesText(sizeInBytes)}${rows})`;
}

export function kindText(plan: { readonly kind: string; readonly arrow?: boolean }): string {
  return plan.arrow ? plan.kind.replace('Batch', 'Arrow') : plan.kind;
}

function argumentsOf(plan: LogicalPlan, printer: Printer): string {
  const list = (items: readonly Expression[]): string => listText(items, printer);
  const text = (e: Expression | undefined): Argument => e && expressionArgument(e, printer);
  const id = (value: number): Argument => (printer.showIds ? value : undefined);
  switch (plan.kind) {
    case 'Relation':
      return `${plan.table.name.join('.')}[${plan.output.map(printer.print).join(',')}] ${plan.table.format}`;
    case 'LocalRelation':
      return argumentsText(plan.rows.length > 0 ? undefined : '<empty>', list(plan.output));
    case 'Range':
      return `(${argumentsText(`${plan.start}`, `${plan.end}`, `step=${plan.step}`, plan.slices && `splits=Some(${plan.slices})`)})`;
    case 'InMemoryRelation':
      return argumentsText(list(plan.output), plan.cached.storageLevel);
    case 'Project':
      return list(plan.projectList);
    case 'Filter':
      return expressionArgument(plan.condition, printer);
    case 'Join':
      return argumentsText(
        joinTypeText(plan, printer),
        text(plan.condition),
        plan.hint?.left && `leftHint=(strategy=${plan.hint.left})`,
        plan.hint?.right && `rightHint=(strategy=${plan.hint.right})`,
      );
    case 'LateralJoin':
      return argumentsText(text(plan.right), plan.joinType, text(plan.condition));
    case 'DomainJoin':
      return argumentsText(list(plan.domain), plan.joinType, text(plan.condition));
    case 'Aggregate':
      return argumentsText(list(plan.grouping), list(plan.aggregates));
    case 'Expand':
      return argumentsText(`[${plan.projections.map((row) => list(row) || '[]').join(', ')}]`, list(plan.output));
    case 'Generate': {
      const unrequired = plan.unrequired.length > 0 ? `[${plan.unrequired.join(', ')}]` : undefined;
      return argumentsText(text(plan.generator), unrequired, plan.outer, plan.qualifier, list(plan.generatorOutput));
    }
    case 'Window':
      return argumentsText(list(plan.windowExpressions), list(plan.partition), list(plan.order));
    case 'WindowGroupLimit':
      return argumentsText(list(plan.partition), list(plan.order), text(plan.rank), plan.limit);
    case 'Sort':
      return argumentsText(list(plan.order), plan.global);
    case 'GlobalLimit':
    case 'LocalLimit':
    case 'Offset':
      return printer.print(plan.count);
    case 'Union':
      return 'false, false';
    case 'Intersect':
    case 'Except':
      return plan.all ? 'All true' : 'false';
    case 'ScriptTransformation':
      return scriptArguments(plan.script, listText(plan.output, printer), 'ScriptInputOutputSchema');
    case 'Sample':
      return sampleArguments(plan.fraction, plan.seed, printer);
    case 'Repartition':
      return argumentsText(plan.partitions, plan.shuffle);
    case 'RepartitionByExpression':
    case 'RebalancePartitions':
      return argumentsText(list(plan.keys), plan.partitions, 'advisorySize' in plan ? plan.advisorySize : undefined);
    case 'ResolvedHint':
      return `(strategy=${plan.strategy})`;
    case 'SubqueryAlias':
      return qualifiedName(plan.name);
    case 'View':
      return `(${quotedName(plan.name)}, ${list(outputOf(plan))})`;
    case 'Subquery':
      return `${plan.correlated}`;
    case 'CTERelationDef':
      return argumentsText(
        id(plan.id),
        plan.underSubquery ?? false,
        plan.option,
        plan.forceSkipInline ? 'forceSkipInline' : undefined,
      );
    case 'CTERelationRef': {
      const statistics = plan.statistics && statisticsText(plan.statistics);
      return argumentsText(
        id(plan.cteId),
        true,
        list(plan.output),
        false,
        statistics,
        plan.unlimited ?? false,
        plan.maxRows?.toString(),
      );
    }
    case 'UnionLoop':
      return argumentsText(id(plan.id), plan.limit, plan.maxDepth);
    case 'UnionLoopRef':
      return argumentsText(id(plan.loopId), list(plan.output), false);
    case 'BatchEvalPython':
      return argumentsText(list(plan.udfs), list(plan.results), plan.arrow ? ARROW_UDF_TYPE : undefined);
    case 'BatchEvalPythonUDTF':
      return argumentsText(
        text(plan.udtf),
        list(plan.required),
        list(plan.results),
        plan.arrow ? ARROW_UDTF_TYPE : undefined,
      );
    case 'RowCommand':
      return quotedName(plan.table.name);
    case 'WriteTable':
      return writeArguments(plan, printer);
    case 'DeleteFromTable':
      return deleteArguments(plan);
    case 'MergeRows':
      return mergeArguments(plan, printer);
    case 'InsertIntoFiles':
      return insertArguments(plan, printer);
    case 'OneRowRelation':
    case 'Distinct':
    case 'WithCTE':
    case 'WriteFiles':
      return '';
  }
}

/** One operator, without its children. */
export function logicalNodeText(plan: LogicalPlan, printer: Printer): string {
  if (plan.kind === 'Relation' && buildsScans(plan.table))
    return `RelationV2[${plan.output.map(printer.print).join(', ')}] ${plan.table.name.join('.')}`;
  if (plan.kind === 'MergeRows') return `MergeRows${listText(plan.output, printer)}`;
  if (plan.kind === 'WriteTable') return `${plan.operator} ${argumentsOf(plan, printer)}`;
  if (plan.kind === 'Relation' && plan.table.provider.scan === 'hive')
    return hiveRelationText(plan.table, plan.output, false, printer);
  const name =
    plan.kind === 'InsertIntoFiles' ? commandName(plan) : plan.kind === 'RowCommand' ? plan.command : kindText(plan);
  const text = argumentsOf(plan, printer);
  return text ? `${name} ${text}` : name;
}
