// How the reads and writes of a Hive table are printed where Spark does not take its files over.
import type { Attribute } from '../ir/expression.js';
import type { Printer } from '../ir/function-def.js';
import type { InsertIntoFiles } from '../ir/plan.js';
import type { Table } from '../ir/table.js';
import { quotedName } from '../support/names.js';

/** `columns` are all that the table has. The partitions that a filter leaves are not known, so none is listed. */
export function hiveRelationText(
  table: Table,
  columns: readonly Attribute[],
  isPruned: boolean,
  printer: Printer,
): string {
  const list = (items: readonly Attribute[]): string => `[${items.map(printer.print).join(', ')}]`;
  const dataCount = columns.length - table.partitionColumns.length;
  const layout = `Data Cols: ${list(columns.slice(0, dataCount))}, Partition Cols: ${list(columns.slice(dataCount))}`;
  return `HiveTableRelation [${quotedName(table.name)}, ${table.serde}, ${layout}${isPruned ? ', Pruned Partitions: []' : ''}]`;
}

export function hiveInsertArguments(plan: Omit<InsertIntoFiles, 'child' | 'kind'>): string {
  const { table, overwrite, ifPartitionNotExists, columnNames } = plan;
  const fixed = new Map(plan.staticPartitions);
  const partitions = table.partitionColumns.map(
    (name) => `${name}=${fixed.has(name) ? `Some(${fixed.get(name)})` : 'None'}`,
  );
  const spec = partitions.length > 0 ? [`[${partitions.join(', ')}]`] : [];
  return [
    quotedName(table.name),
    table.serde,
    ...spec,
    overwrite,
    ifPartitionNotExists,
    `[${columnNames.join(', ')}]`,
  ].join(', ');
}
