// Joins what the catalog knows of a model's table with what its SQL and its config say.
import { asGuessed, isGuessed } from '../../catalog/guessed.js';
import { keyOf } from '../../catalog/names.js';
import { newTable, redescribed } from '../../catalog/new-table.js';
import type { Table, TableColumn } from '../../ir/table.js';
import { formatOf } from '../../sources/dbt/creation.js';
import type { DbtNode, Manifest } from '../../sources/dbt/manifest.js';
import { entriesAt, textAt, textsAt } from '../../sources/dbt/values.js';
import { distinctBy } from '../../support/collections.js';
import { STRING } from '../../types/data-type.js';

const keyOfColumn = ({ name }: TableColumn): string => keyOf([name]);

/** The table that the SQL gives. The catalog adds its size, and settles what the SQL leaves to guesses. */
export function withKnown(derived: Table, known: Table | undefined, sizeInBytes = known?.sizeInBytes): Table {
  if (!known) return { ...derived, sizeInBytes };
  const listed = new Map(known.columns.map((column) => [keyOfColumn(column), column]));
  const own = derived.columns.map((column) => {
    const other = listed.get(keyOfColumn(column));
    return isGuessed(column) && other && !isGuessed(other) ? { ...other, name: column.name } : column;
  });
  const columns = derived.inferred ? distinctBy([...known.columns, ...own], keyOfColumn) : own;
  const format = derived.declaredOrder && !known.hasDefaultFormat;
  return redescribed(derived, {
    columns,
    sizeInBytes,
    ...(format && { format: known.format, provider: known.provider, serde: known.serde, declaredOrder: undefined }),
  });
}

/** For a table that may have columns which its SQL does not give. With no catalog at all, any may be among them. */
export function withOthers(table: Table, known: Table | undefined, hasCatalog: boolean): Table {
  if (!known) return hasCatalog ? table : { ...table, inferred: true };
  const own = new Map(table.columns.map((column) => [keyOfColumn(column), column]));
  const columns = distinctBy([...known.columns, ...table.columns], keyOfColumn);
  return columns.length === own.size
    ? table
    : redescribed(table, { columns: columns.map((column) => own.get(keyOfColumn(column)) ?? column) });
}

/** A table whose SQL cannot tell, such as a source or a Python model: as the catalog has it, in the layout that dbt states. */
export function laidOut(known: Table | undefined, name: readonly string[], node: DbtNode, manifest: Manifest): Table {
  const details = manifest.details(node);
  const config = node.materialized === 'view' || node.type === 'source' ? undefined : details.optional('config');
  const external = entriesAt(details.optional('external'), 'partitions').flatMap(
    ([, key]) => textAt(key, 'name') ?? key.value,
  );
  const keys = [...textsAt(config, 'partition_by'), ...(known?.partitionColumns.length ? [] : external)].filter(
    (key): key is string => typeof key === 'string' && /^\w+$/.test(key),
  );
  const guesses = keys.map((key) => asGuessed({ name: key, type: STRING, nullable: true }));
  const format = config && formatOf(config, manifest.isDatabricks);
  const layout = {
    columns: distinctBy([...(known?.columns ?? []), ...guesses], keyOfColumn),
    ...(keys.length > 0 && { partitionColumns: keys }),
    ...(format && { format, hasDefaultFormat: false }),
  };
  return known ? redescribed(known, layout) : newTable({ name, inferred: true, ...layout });
}
