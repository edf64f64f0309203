import { AttributeSet } from '../../ir/attribute-set.js';
import { andAll } from '../../ir/build.js';
import { type Attribute, type Expression, isCall } from '../../ir/expression.js';
import { ExpressionSet } from '../../ir/expression-set.js';
import { expressionHas, isDeterministic } from '../../ir/patterns.js';
import type { LogicalPlan, Relation } from '../../ir/plan.js';
import { referencesOf, referencesOfAll } from '../../ir/properties.js';
import { hasSubquery } from '../../ir/subqueries.js';
import { replaceAttributes } from '../../ir/substitute.js';
import type { FileFormat } from '../../ir/table.js';
import { predicateWithin } from '../../optimizer/predicates.js';
import { scanOperation } from '../../optimizer/scan-operation.js';
import { partition } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import {
  BUCKETING,
  NESTED_PUSHDOWN_FORMATS,
  ORC_NESTED_VECTORIZED,
  ORC_VECTORIZED,
  PARQUET_NESTED_VECTORIZED,
  PARQUET_VECTORIZED,
  WHOLE_STAGE_CODEGEN,
} from '../../support/settings/physical.js';
import type { Settings } from '../../support/settings/setting.js';
import { equals } from '../../tree/equality.js';
import { isNested } from '../../types/data-type.js';
import type { FileScanExec, PhysicalPlan, ScanBuckets } from '../operator.js';
import { hasTooManyFields } from '../properties/fields.js';
import { operatorOutput } from '../properties/output.js';
import { bucketColumns } from '../properties/output-partitioning.js';
import { anchorOf } from './anchor.js';
import { selectedBuckets } from './bucket-pruning.js';

function isBatched(format: FileFormat, output: readonly Attribute[], settings: Settings): boolean {
  if (format !== 'parquet' && format !== 'orc') return false;
  const [flat, nested] =
    format === 'orc' ? [ORC_VECTORIZED, ORC_NESTED_VECTORIZED] : [PARQUET_VECTORIZED, PARQUET_NESTED_VECTORIZED];
  return (
    settings.get(WHOLE_STAGE_CODEGEN) &&
    settings.get(flat) &&
    !hasTooManyFields(output, settings) &&
    (settings.get(nested) || !output.some(({ type }) => isNested(type)))
  );
}

function bucketsOf(
  relation: Relation,
  output: readonly Attribute[],
  filters: readonly Expression[],
  context: Context,
): ScanBuckets | undefined {
  const { table } = relation;
  if (!table.bucketing) return undefined;
  const { count, columns } = table.bucketing;
  const read = bucketColumns({ table, output });
  const [column, condition] = [read[0], andAll(filters)];
  const selected =
    columns.length === 1 && column && condition ? selectedBuckets(condition, column, count, context) : undefined;
  if (!context.settings.get(BUCKETING)) return { use: 'offBySetting', count, selected };
  return { use: read.length === columns.length ? 'read' : 'columnsNotRead', count, selected };
}

/** The filters that a scan can use, with columns spelled as the table spells them. */
function usableFilters(filters: readonly Expression[], relation: Relation): Expression[] {
  const columns = AttributeSet.from(relation.output);
  const respell = (mention: Attribute): Attribute | undefined => {
    const name = columns.get(mention.id)?.name;
    return name === undefined || name === mention.name ? undefined : { ...mention, name };
  };
  return filters.filter(isDeterministic).map((filter) => replaceAttributes(filter, respell));
}

/** A scalar subquery is known before the scan starts. Other subqueries, and bloom filters, are of no use to a reader. */
function suitsReader(filter: Expression): boolean {
  return !isCall(filter, 'might_contain') && (!hasSubquery(filter) || expressionHas(filter, 'ScalarSubquery'));
}

/** Plans a table with the filters and the projection right above it. */
export function planFileScan(plan: LogicalPlan, context: Context): PhysicalPlan | undefined {
  const { projects, filters, stayUpFilters, leaf } = scanOperation(plan);
  if (leaf.kind !== 'Relation') return undefined;
  const { table } = leaf;
  const [partitionColumns, dataColumns] = partition(leaf.output, ({ name }) => table.partitionColumns.includes(name));
  const [partitionSet, dataSet] = [AttributeSet.from(partitionColumns), AttributeSet.from(dataColumns)];
  const usable = usableFilters(filters, leaf);

  const partitionFilters = ExpressionSet.from(
    partitionSet.size > 0 ? usable.flatMap((filter) => predicateWithin(filter, partitionSet) ?? []) : [],
  );
  const dataFilters = usable
    .filter(suitsReader)
    .flatMap((filter) =>
      referencesOf(filter).intersects(partitionSet) ? (predicateWithin(filter, dataSet) ?? []) : filter,
    );
  const remaining = ExpressionSet.from(filters).minus(
    partitionFilters.filter((filter) => referencesOf(filter).size > 0),
  );
  const conditions = [andAll(remaining.items) ?? [], stayUpFilters].flat();

  const needed = referencesOfAll([...conditions, ...projects]);
  const output = [...dataColumns.filter((column) => needed.has(column)), ...partitionColumns];
  const nestedFormats = context.settings
    .get(NESTED_PUSHDOWN_FORMATS)
    .toLowerCase()
    .split(/\s*,\s*/);
  const scan: FileScanExec = {
    kind: 'FileScanExec',
    table,
    output,
    partitionFilters: partitionFilters.items,
    dataFilters,
    batched: isBatched(table.format, output, context.settings),
    pushesNestedFilters: nestedFormats.includes(table.format),
    buckets: bucketsOf(leaf, output, usable, context),
    ...anchorOf(leaf),
  };
  const child = conditions.reduce<PhysicalPlan>(
    (input, condition) => ({ kind: 'FilterExec', condition, child: input }),
    scan,
  );
  return equals(projects, operatorOutput(child)) ? child : { kind: 'ProjectExec', projectList: projects, child };
}
