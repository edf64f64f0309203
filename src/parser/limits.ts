import { SqlError } from '../support/errors.js';
import type { Span } from '../support/source.js';

/** Each is far beyond real SQL, and keeps the time and memory of planning within bounds. */
export const LIMITS = {
  characters: { most: 10_000_000, condition: 'STATEMENT_SIZE', what: 'characters in a statement' },
  tokens: { most: 1_000_000, condition: 'STATEMENT_SIZE', what: 'tokens in a statement' },
  word: { most: 10_000, condition: 'STATEMENT_SIZE', what: 'characters in a number or an unquoted name' },
  // `CASE x WHEN …` repeats x in each branch, so a tree can be exponentially larger than its text.
  nodes: { most: 2_000_000, condition: 'STATEMENT_SIZE', what: 'expressions in a statement' },
  columns: { most: 200_000, condition: 'COLUMNS', what: 'columns in a join' },
  nameParts: { most: 1_000, condition: 'NESTING', what: 'parts in a name' },
  brackets: { most: 2_000, condition: 'NESTING', what: 'levels of brackets' },
  operators: { most: 10_000, condition: 'NESTING', what: 'operators applied one to another' },
  clauses: { most: 5_000, condition: 'NESTING', what: 'clauses applied one to another' },
  joins: {
    most: 500,
    condition: 'NESTING',
    what: 'joins, lateral views, INTERSECTs and EXCEPTs applied one to another',
  },
  unions: { most: 20_000, condition: 'NESTING', what: 'UNIONs in a row' },
} as const;

export type Limit = keyof typeof LIMITS;

export function checkLimit(limit: Limit, count: number, place: () => Span): void {
  const { most, condition, what } = LIMITS[limit];
  if (count <= most) return;
  const digits = `${most}`.replace(/\B(?=(\d{3})+$)/g, ',');
  throw new SqlError(`LIMIT_EXCEEDED.${condition}`, `cte-explain takes at most ${digits} ${what}.`, place());
}
