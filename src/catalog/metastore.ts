import type { CatalogRelation, DeclaredTableFunction, ScalarFunction } from './entries.js';
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from './names.js';
import { Registry } from './registry.js';

/** The permanent objects, by full name, which cloned sessions share. */
export class Metastore {
  constructor(
    readonly databases = new Registry<true>(),
    readonly relations = new Registry<CatalogRelation>(),
    readonly functions = new Registry<ScalarFunction>(),
    readonly tableFunctions = new Registry<DeclaredTableFunction>(),
  ) {}

  /** A database exists once something is in it, since exported DDL seldom says CREATE DATABASE. */
  hasDatabase([catalog, database]: readonly string[]): boolean {
    if (catalog === undefined || database === undefined) return false;
    if ((catalog === DEFAULT_CATALOG && database === DEFAULT_DATABASE) || this.databases.get([catalog, database]))
      return true;
    return this.relations.names().some((name) => name[0] === catalog && name[1] === database);
  }

  hasCatalog(catalog: string): boolean {
    return (
      catalog === DEFAULT_CATALOG ||
      [...this.databases.names(), ...this.relations.names()].some((name) => name[0] === catalog)
    );
  }

  copy(): Metastore {
    return new Metastore(
      this.databases.copy(),
      this.relations.copy(),
      this.functions.copy(),
      this.tableFunctions.copy(),
    );
  }
}
