export const DEFAULT_CATALOG = 'spark_catalog';
export const DEFAULT_DATABASE = 'default';
export const GLOBAL_TEMP = 'global_temp';

/** The map key of a name. Letter case never counts in the catalog. */
export function keyOf(name: readonly string[]): string {
  return name.join('\0').toLowerCase();
}

/** Catalog, database and name, in lower case, with missing parts taken from `namespace`. */
export function qualify(name: readonly string[], namespace: readonly string[]): string[] {
  return [...namespace.slice(0, Math.max(0, 3 - name.length)), ...name].map((part) => part.toLowerCase());
}
