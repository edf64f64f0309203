import { SqlError } from '../../support/errors.js';
import { mentioned } from '../../support/names.js';
import type { Drop } from '../../syntax/statement.js';
import { type CommandContext, relationNotFound } from './command.js';
import { functionHome } from './create-function.js';
import { databaseName, databaseNotFound } from './namespaces.js';
import { variableNotFound } from './variables.js';

function dropDatabase(statement: Drop, { catalog }: CommandContext): boolean {
  const { metastore } = catalog;
  const database = databaseName(statement.name, catalog);
  if (!metastore.hasDatabase(database)) return false;
  for (const registry of [metastore.relations, metastore.functions, metastore.tableFunctions]) {
    const inside = registry.names().filter((name) => name[0] === database[0] && name[1] === database[1]);
    if (inside.length > 0 && !statement.cascade) {
      throw new SqlError('SCHEMA_NOT_EMPTY', `The database ${mentioned(statement.name)} is not empty. Add CASCADE.`);
    }
    for (const name of inside) registry.delete(name);
  }
  metastore.databases.delete(database);
  return true;
}

function dropRelation({ object, name }: Drop, { catalog, inSchema }: CommandContext): boolean {
  if (catalog.temporaryViews.delete(name)) return true;
  const stored = catalog.storedName(name);
  const relation = catalog.metastore.relations.get(stored);
  const isTemporary = relation?.kind === 'view' && relation.view.temporary;
  if (relation && relation.kind !== object && !isTemporary && !inSchema) {
    const message = `${mentioned(name)} is a ${relation.kind}, so it takes DROP ${relation.kind.toUpperCase()}.`;
    throw new SqlError('WRONG_COMMAND_FOR_OBJECT_TYPE', message);
  }
  return catalog.metastore.relations.delete(stored);
}

/** Drops the object, or gives the error for there being none. */
function tryDrop(statement: Drop, context: CommandContext): SqlError | undefined {
  const { catalog } = context;
  const { name } = statement;
  switch (statement.object) {
    case 'table':
    case 'view':
      return dropRelation(statement, context) ? undefined : relationNotFound(name, catalog);
    case 'function': {
      const [home, key] = functionHome(name, statement.temporary, catalog);
      const dropped = home.functions.delete(key) || home.tableFunctions.delete(key);
      return dropped ? undefined : new SqlError('ROUTINE_NOT_FOUND', `There is no function ${mentioned(name)}.`);
    }
    case 'variable':
      return catalog.manager.variables.delete(name.slice(-1))
        ? undefined
        : variableNotFound(name, 'VARIABLE_NOT_FOUND');
    case 'database':
      return dropDatabase(statement, context) ? undefined : databaseNotFound(name);
  }
}

export function drop(statement: Drop, context: CommandContext): void {
  const missing = tryDrop(statement, context);
  if (missing && !statement.ifExists && !context.infers) throw missing;
}
