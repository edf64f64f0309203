import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';

/** For mistakes that the grammar admits and that Spark reports under a numbered legacy condition. */
export function invalid(message: string, span: Span): SqlError {
  return new SqlError('INVALID_SQL_SYNTAX', message, span);
}

/** The first item whose key an earlier item has. */
export function firstRepeat<T>(items: readonly T[], keyOf: (item: T) => string): T | undefined {
  const seen = new Set<string>();
  return items.find((item) => seen.size === seen.add(keyOf(item)).size);
}
