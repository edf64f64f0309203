import type { CatalogRelation } from '../../catalog/entries.js';
import { isOpenToGuesses } from '../../catalog/guessed.js';
import { newTable, resized } from '../../catalog/new-table.js';
import { buildsScans } from '../../ir/iceberg-table.js';
import type { PartitionTransform, Table, TableColumn } from '../../ir/table.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { mentioned } from '../../support/names.js';
import { didYouMean } from '../../support/suggest.js';
import type { Name } from '../../syntax/expression.js';
import type { Alter, Alteration, ColumnChange, ColumnPosition } from '../../syntax/statement.js';
import { structType } from '../../types/data-type.js';
import { type CommandContext, isCaseSensitive, relationNotFound } from './command.js';
import { declaredSize, SIZE_PROPERTIES, withoutSize } from './create-table.js';
import { checkedView } from './create-view.js';
import { withLayout } from './table-layout.js';

type Columns = readonly TableColumn[];

const named =
  (name: string) =>
  (column: TableColumn): boolean =>
    column.name.toLowerCase() === name.toLowerCase();

function columnNamed(columns: Columns, name: string): TableColumn {
  const column = columns.find(named(name));
  if (column) return column;
  const names = columns.map((other) => other.name);
  throw new SqlError(
    'UNRESOLVED_COLUMN.WITH_SUGGESTION',
    `The table has no column \`${name}\`.${didYouMean(name, names)}`,
  );
}

/** Changes the fields of the struct at `path`, or the columns themselves when it is empty. */
function within(columns: Columns, [head, ...rest]: Name, change: (fields: Columns) => Columns): Columns {
  if (head === undefined) return change(columns);
  const parent = columnNamed(columns, head);
  if (parent.type.kind !== 'struct') throw new SqlError('INVALID_FIELD_NAME', `\`${head}\` is not a struct.`);
  const type = structType(within(parent.type.fields, rest, change));
  return columns.map((column) => (column === parent ? { ...column, type } : column));
}

function placed(
  columns: Columns,
  column: TableColumn,
  position: ColumnPosition | undefined,
  otherwise: number,
): Columns {
  const index = !position
    ? otherwise
    : position.kind === 'first'
      ? 0
      : columns.indexOf(columnNamed(columns, position.column)) + 1;
  return columns.toSpliced(index, 0, column);
}

function changed(columns: Columns, change: ColumnChange): Columns {
  return within(columns, change.column.slice(0, -1), (fields) => {
    const old = columnNamed(fields, at(change.column, -1));
    const defaultValue = change.defaultValue === null ? undefined : (change.defaultValue ?? old.defaultValue);
    const column = {
      ...old,
      name: change.newName ?? old.name,
      type: change.type ?? old.type,
      nullable: change.nullable ?? old.nullable,
      defaultValue,
    };
    return placed(
      fields.filter((field) => field !== old),
      column,
      change.position,
      fields.indexOf(old),
    );
  });
}

function alteredTable(table: Table, alteration: Alteration): Table {
  switch (alteration.kind) {
    case 'addColumns':
    case 'replaceColumns': {
      const start =
        alteration.kind === 'addColumns'
          ? table.columns
          : table.columns.filter(({ name }) => table.partitionColumns.includes(name));
      const columns = alteration.columns.reduce(
        (sofar, { name, type, nullable, defaultValue, parent, position }) =>
          within(sofar, parent, (fields) =>
            placed(fields, { name, type, nullable, defaultValue }, position, fields.length),
          ),
        start,
      );
      return { ...table, columns };
    }
    case 'dropColumns': {
      const without =
        (name: string) =>
        (fields: Columns): Columns => {
          const dropped = alteration.ifExists ? fields.find(named(name)) : columnNamed(fields, name);
          return fields.filter((field) => field !== dropped);
        };
      const columns = alteration.columns.reduce(
        (sofar, path) => within(sofar, path.slice(0, -1), without(at(path, -1))),
        table.columns,
      );
      return { ...table, columns };
    }
    case 'changeColumns': {
      const renamed = (name: string): string =>
        alteration.changes.find(({ column }) => column.join('.').toLowerCase() === name.toLowerCase())?.newName ?? name;
      const following = <F extends PartitionTransform>(field: F): F => ({
        ...field,
        column: field.column.with(-1, renamed(field.column.join('.')).replace(/^.*\./, '')),
      });
      return {
        ...table,
        columns: alteration.changes.reduce(changed, table.columns),
        partitionColumns: table.partitionColumns.map(renamed),
        partitioning: table.partitioning?.map(following),
        sortOrder: table.sortOrder?.map(following),
      };
    }
    case 'setProperties': {
      const size = declaredSize(alteration.properties);
      return {
        ...table,
        ...(size !== undefined && resized(size)),
        properties: withoutSize(new Map([...table.properties, ...alteration.properties])),
      };
    }
    case 'unsetProperties':
      return {
        ...table,
        ...(alteration.keys.some((key) => SIZE_PROPERTIES.includes(key)) && resized(undefined)),
        properties: new Map([...table.properties].filter(([key]) => !alteration.keys.includes(key))),
      };
    case 'setWriteOrder':
    case 'changePartitioning':
    case 'setRef':
      return buildsScans(table) ? withLayout(table, alteration) : table;
    case 'setLocation':
      return { ...table, location: alteration.location };
    case 'rename':
    case 'setSchemaMode':
    case 'setQuery':
      return table;
  }
}

/** A guessed table may well have a column or field that no statement has named yet, and stays open to it. */
function alteredIfKnown(table: Table, alteration: Alteration): Table {
  try {
    return alteredTable(table, alteration);
  } catch (error) {
    const condition = error instanceof SqlError ? error.condition : '';
    const lacksColumn = table.inferred && /^(UNRESOLVED_COLUMN|COLUMN_NOT_DEFINED)/.test(condition);
    if (lacksColumn || (isOpenToGuesses(table) && condition === 'INVALID_FIELD_NAME')) return table;
    throw error;
  }
}

/** ALTER TABLE may rename a temporary view, and is otherwise for tables, as ALTER VIEW is for views. */
function checkObject({ object, name, alteration }: Alter, relation: CatalogRelation): void {
  const renames = alteration.kind === 'rename';
  if (object === relation.kind || (renames && relation.kind === 'view' && relation.view.temporary)) return;
  const [wanted, found] = [object.toUpperCase(), relation.kind.toUpperCase()];
  const hasAlternative = renames || alteration.kind === 'setProperties' || alteration.kind === 'unsetProperties';
  const condition = `EXPECT_${wanted}_NOT_${found}.${hasAlternative ? `USE_ALTER_${found}` : 'NO_ALTERNATIVE'}`;
  throw new SqlError(condition, `${mentioned(name)} is a ${relation.kind}, so ALTER ${wanted} does not apply.`);
}

export function alter(statement: Alter, context: CommandContext): void {
  const { name, alteration } = statement;
  const { catalog } = context;
  const relation = catalog.relation(name);
  if (!relation && context.infers) return;
  if (!relation) throw relationNotFound(name, catalog);
  if (!context.inSchema) checkObject(statement, relation);
  const isTemporary = catalog.temporaryViews.get(name) !== undefined;
  const registry = isTemporary ? catalog.temporaryViews : catalog.metastore.relations;
  const oldKey = isTemporary ? name : catalog.storedName(name);
  const key =
    alteration.kind === 'rename'
      ? [...oldKey.slice(0, -alteration.to.length), ...alteration.to].map((part) => part.toLowerCase())
      : oldKey;
  if (key !== oldKey && registry.get(key))
    throw new SqlError('TABLE_OR_VIEW_ALREADY_EXISTS', `${mentioned(key)} already exists.`);
  let altered: CatalogRelation;
  if (relation.kind === 'table') {
    const location = key === oldKey ? {} : { location: undefined };
    altered = {
      kind: 'table',
      table: newTable({
        ...alteredIfKnown(relation.table, alteration),
        name: key,
        ...location,
        caseSensitive: isCaseSensitive(context),
      }),
    };
  } else {
    const view = {
      ...relation.view,
      name: key,
      ...(alteration.kind === 'setSchemaMode' && { schemaMode: alteration.mode }),
    };
    const redefined = alteration.kind === 'setQuery' && {
      ...view,
      query: alteration.query,
      span: undefined,
      columns: [],
    };
    altered = { kind: 'view', view: redefined ? checkedView(redefined, context) : view };
  }
  registry.delete(oldKey);
  registry.set(key, altered);
}
