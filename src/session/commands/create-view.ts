import type { StoredColumn } from '../../analyzer/analyze.js';
import type { ViewDefinition } from '../../catalog/entries.js';
import { GLOBAL_TEMP, keyOf } from '../../catalog/names.js';
import { outputOf } from '../../ir/schema.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { SqlError } from '../../support/errors.js';
import { mentioned, qualifiedName } from '../../support/names.js';
import type { Settings } from '../../support/settings/setting.js';
import type { CreateView } from '../../syntax/statement.js';
import { toField } from '../../types/data-type.js';
import { type CommandContext, findRepeatedName, mayCreate, rejectTemporaryObjects } from './command.js';

function checkColumns(view: ViewDefinition, given: readonly StoredColumn[], context: CommandContext): void {
  const shown = qualifiedName(view.name);
  const names = view.columns.length > 0 ? view.columns.map((name) => ({ name })) : given;
  if (names.length !== given.length && !context.selectsGuessedColumns(view.query)) {
    throw new SqlError(
      `CREATE_VIEW_COLUMN_ARITY_MISMATCH.${names.length < given.length ? 'TOO_MANY' : 'NOT_ENOUGH'}_DATA_COLUMNS`,
      `The view \`${shown}\` names ${names.length} columns, but its query has ${given.length}.`,
    );
  }
  const unnamed = view.temporary ? undefined : given.find((column) => column.unnamed);
  if (unnamed) {
    const message = `The view \`${shown}\` is permanent, so \`${unnamed.name}\` needs an alias in its query.`;
    throw new SqlError('CREATE_PERMANENT_VIEW_WITHOUT_ALIAS', message);
  }
  const repeated = findRepeatedName(view.columns.length > 0 ? names : context.storedColumns(view.query), context);
  if (repeated !== undefined) {
    throw new SqlError('COLUMN_ALREADY_EXISTS', `The view \`${shown}\` has two columns named \`${repeated}\`.`);
  }
}

/** Checks a view's query now, as Spark does, and records what it found. A schema's views wait for their first use. */
export function checkedView(view: ViewDefinition, context: CommandContext): ViewDefinition {
  if (context.inSchema) return view;
  const analysis = context.analyze(view.query);
  forEachWithSubqueries(analysis.plan, (node) => {
    if (node.kind === 'View' && keyOf(node.name) === keyOf(view.name)) {
      throw new SqlError('RECURSIVE_VIEW', `The view ${mentioned(view.name)} would be defined in terms of itself.`);
    }
  });
  if (!view.temporary) rejectTemporaryObjects(view.name, analysis);
  checkColumns(view, analysis.columns, context);
  return {
    ...view,
    // Guessed tables have other columns in each statement.
    recorded: context.infers ? undefined : outputOf(analysis.plan).map(toField),
    temporaryViews: new Set(analysis.temporaries.filter(({ kind }) => kind === 'view').map(({ name }) => keyOf(name))),
  };
}

export function createView(statement: Omit<CreateView, 'kind'>, settings: Settings, context: CommandContext): void {
  const { catalog } = context;
  const { scope, query, columns, span } = statement;
  const name =
    scope === 'temporary'
      ? statement.name
      : catalog.storedName(scope === 'global' ? [GLOBAL_TEMP, ...statement.name] : statement.name);
  const registry = scope === 'temporary' ? catalog.temporaryViews : catalog.metastore.relations;
  const condition = scope === 'permanent' ? 'TABLE_OR_VIEW_ALREADY_EXISTS' : 'TEMP_TABLE_OR_VIEW_ALREADY_EXISTS';
  if (!mayCreate(statement, registry.get(name) !== undefined, condition)) return;
  const replaced = registry.get(name);
  if (scope === 'permanent' && replaced?.kind === 'table' && !replaced.table.inferred && !context.inSchema) {
    const message = `${mentioned(statement.name)} is a table, so a view cannot replace it. Drop it first.`;
    throw new SqlError('EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE', message);
  }
  const view = { name, temporary: scope !== 'permanent', query, columns, database: catalog.currentDatabase, settings };
  registry.set(name, { kind: 'view', view: checkedView({ ...view, span, schemaMode: statement.schemaMode }, context) });
}
