export const DEFAULT_CATALOG = 'spark_catalog';
export const DEFAULT_DATABASE = 'default';
export const GLOBAL_TEMP = 'global_temp';

/** The map key of a name. Letter case never counts in the catalog. */
export function keyOf(name: readonly string[]): string {
  return name.join('\0').toLowerCase();
}

/** In lower case. Databricks calls the default catalog `hive_metastore`. */
export function catalogName(name: string): string {
  const lower = name.toLowerCase();
  return lower === 'hive_metastore' ? DEFAULT_CATALOG : lower;
}

/** Catalog, database and name, in lower case, with missing parts taken from `namespace`. */
export function qualify(name: readonly string[], namespace: readonly string[]): string[] {
  const parts = [...namespace.slice(0, Math.max(0, 3 - name.length)), ...name];
  return parts.map((part, index) => (index === 0 ? catalogName(part) : part.toLowerCase()));
}
