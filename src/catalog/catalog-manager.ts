import type { Variable } from './entries.js';
import { DEFAULT_CATALOG, DEFAULT_DATABASE, qualify } from './names.js';
import { Registry } from './registry.js';

/** Where a session stands: what USE and DECLARE change. */
export class CatalogManager {
  constructor(
    public currentCatalog = DEFAULT_CATALOG,
    public currentDatabase = DEFAULT_DATABASE,
    readonly variables = new Registry<Variable>(),
  ) {}

  qualify(name: readonly string[], database = this.currentDatabase): string[] {
    return qualify(name, [this.currentCatalog, database]);
  }

  copy(): CatalogManager {
    return new CatalogManager(this.currentCatalog, this.currentDatabase, this.variables.copy());
  }
}
