// Every file table has a hidden struct, `_metadata`, that describes the file a row came from.
import { newAttribute } from '../ir/build.js';
import type { Attribute } from '../ir/expression.js';
import type { LogicalPlan, Relation } from '../ir/plan.js';
import type { Context } from '../support/context.js';
import type { Source, Span } from '../support/source.js';
import { memoize } from '../tree/memo.js';
import { type DataType, LONG, STRING, structType, TIMESTAMP } from '../types/data-type.js';

const NAME = '_metadata';
const FIELDS: readonly (readonly [string, DataType])[] = [
  ['file_path', STRING],
  ['file_name', STRING],
  ['file_size', LONG],
  ['file_block_start', LONG],
  ['file_block_length', LONG],
  ['file_modification_time', TIMESTAMP],
];

const columns = new WeakMap<Relation, Attribute>();
const isMentioned = memoize(({ text }: Source): boolean => text.toLowerCase().includes(NAME));

export const isMetadataColumn = ({ name }: Attribute): boolean => name.toLowerCase() === NAME;

/** Gives `relation` its column, if the SQL could be naming it. */
export function offerMetadata(relation: Relation, span: Span, context: Context): void {
  if (!isMentioned(span.source)) return;
  const fields = relation.table.format === 'parquet' ? [...FIELDS, ['row_index', LONG] as const] : FIELDS;
  const type = structType(fields.map(([name, type]) => ({ name, type, nullable: false })));
  columns.set(relation, newAttribute(NAME, type, false, context));
}

/** The column of a table that is read under any number of aliases, qualified by the outermost. */
export function metadataOf(plan: LogicalPlan): Attribute | undefined {
  if (plan.kind === 'Relation') return columns.get(plan);
  // The projection that pads CHAR columns is part of the table.
  if (plan.kind === 'Project' && plan.child.kind === 'Relation') return columns.get(plan.child);
  const column = plan.kind === 'SubqueryAlias' ? metadataOf(plan.child) : undefined;
  return column && plan.kind === 'SubqueryAlias' ? { ...column, qualifier: plan.name } : undefined;
}
