import { catalogName, DEFAULT_DATABASE } from '../../catalog/names.js';
import type { SessionCatalog } from '../../catalog/session-catalog.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { mentioned } from '../../support/names.js';
import type { Name } from '../../syntax/expression.js';
import type { CreateDatabase, Use } from '../../syntax/statement.js';
import type { CommandContext } from './command.js';

/** Catalog and database, in lower case. */
export function databaseName(name: Name, catalog: SessionCatalog): string[] {
  return [catalog.manager.currentCatalog, ...name]
    .slice(-2)
    .map((part, index) => (index === 0 ? catalogName(part) : part.toLowerCase()));
}

export function databaseNotFound(name: Name): SqlError {
  return new SqlError('SCHEMA_NOT_FOUND', `There is no database ${mentioned(name)}.`);
}

export function createDatabase(statement: CreateDatabase, { catalog, inSchema }: CommandContext): void {
  const name = databaseName(statement.name, catalog);
  if (!statement.ifNotExists && !inSchema && catalog.metastore.hasDatabase(name)) {
    throw new SqlError('SCHEMA_ALREADY_EXISTS', `The database ${mentioned(statement.name)} already exists.`);
  }
  catalog.metastore.databases.set(name, true);
}

export function use(statement: Use, { catalog, infers, inSchema }: CommandContext): void {
  const { manager, metastore } = catalog;
  const first = catalogName(at(statement.name, 0));
  const name = databaseName(statement.name, catalog);
  const namesCatalog = statement.name.length === 1 && metastore.hasCatalog(first) && !metastore.hasDatabase(name);
  if (statement.object === 'catalog' || namesCatalog) {
    if (!infers && !inSchema && !metastore.hasCatalog(first))
      throw new SqlError('CATALOG_NOT_FOUND', `There is no catalog \`${first}\`.`);
    [manager.currentCatalog, manager.currentDatabase] = [first, DEFAULT_DATABASE];
    return;
  }
  if (!infers && !inSchema && !metastore.hasDatabase(name)) throw databaseNotFound(statement.name);
  [manager.currentCatalog, manager.currentDatabase] = [at(name, 0), at(name, 1)];
}
