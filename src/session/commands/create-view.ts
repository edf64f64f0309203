import type { ViewDefinition } from '../../catalog/entries.js';
import { GLOBAL_TEMP, keyOf } from '../../catalog/names.js';
import { outputOf } from '../../ir/schema.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { SqlError } from '../../support/errors.js';
import { qualifiedName } from '../../support/names.js';
import type { Settings } from '../../support/settings/setting.js';
import type { CreateView } from '../../syntax/statement.js';
import { type CommandContext, mayCreate } from './command.js';

/** Checks a view's query now, as Spark does, rather than at its first use. */
export function checkView(view: ViewDefinition, context: CommandContext): void {
  if (context.inSchema) return;
  const shown = qualifiedName(view.name);
  const { plan } = context.analyze(view.query);
  forEachWithSubqueries(plan, (node) => {
    if (node.kind === 'View' && keyOf(node.name) === keyOf(view.name)) {
      throw new SqlError('RECURSIVE_VIEW', `The view \`${shown}\` would be defined in terms of itself.`);
    }
  });
  const given = outputOf(plan).map((column) => column.name);
  const names = view.columns.length > 0 ? view.columns : given;
  if (names.length !== given.length && !context.selectsGuessedColumns(view.query)) {
    throw new SqlError(
      `CREATE_VIEW_COLUMN_ARITY_MISMATCH.${names.length < given.length ? 'TOO_MANY' : 'NOT_ENOUGH'}_DATA_COLUMNS`,
      `The view \`${shown}\` names ${names.length} columns, but its query has ${given.length}.`,
    );
  }
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.toLowerCase()))
      throw new SqlError('COLUMN_ALREADY_EXISTS', `The view \`${shown}\` has two columns named \`${name}\`.`);
    seen.add(name.toLowerCase());
  }
}

export function createView(statement: Omit<CreateView, 'kind'>, settings: Settings, context: CommandContext): void {
  const { catalog } = context;
  const { scope, query, columns } = statement;
  const name =
    scope === 'temporary'
      ? statement.name
      : catalog.storedName(scope === 'global' ? [GLOBAL_TEMP, ...statement.name] : statement.name);
  const registry = scope === 'temporary' ? catalog.temporaryViews : catalog.metastore.relations;
  const condition = scope === 'permanent' ? 'TABLE_OR_VIEW_ALREADY_EXISTS' : 'TEMP_TABLE_OR_VIEW_ALREADY_EXISTS';
  if (!mayCreate(statement, registry.get(name) !== undefined, condition)) return;
  const view = { name, temporary: scope !== 'permanent', query, columns, database: catalog.currentDatabase, settings };
  checkView(view, context);
  registry.set(name, { kind: 'view', view });
}
