import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';

/** For mistakes that the grammar admits and that Spark reports under a numbered legacy condition. */
export function invalid(message: string, span: Span): SqlError {
  return new SqlError('INVALID_SQL_SYNTAX', message, span);
}
