// Mistakes that the grammar lets through. They are sought after parsing, so that a syntax error comes first.
import { at } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import type { GroupBy, Query, Select } from '../syntax/query.js';
import { visitQuery } from '../syntax/walk.js';
import { isInsert } from './build/queries.js';

/** `SELECT a, FROM t` parses, with no table and a column `FROM` that has the alias `t`. */
function checkTrailingComma({ items, child }: Select | GroupBy): void {
  const source = child.kind === 'Where' ? child.child : child;
  const last = source.kind === 'NoTable' && items.length > 1 ? at(items, -1) : undefined;
  if (last?.kind !== 'Aliased' || last.child.kind !== 'Column' || !/^from$/i.test(last.child.name.join('.'))) return;
  throw new SqlError('TRAILING_COMMA_IN_SELECT', 'Remove the comma before FROM.', last.child.span);
}

export function checkQuery(root: Query): void {
  const body = root.kind === 'WithQuery' ? root.child : root;
  const writes = new Set<Query>(body.kind === 'MultiInsert' ? body.inserts : [body]);
  visitQuery(root, {
    query(query) {
      if (query.kind === 'Select' || query.kind === 'GroupBy') checkTrailingComma(query);
      if (isInsert(query) && !writes.has(query)) {
        throw new SqlError('PARSE_SYNTAX_ERROR', 'INSERT cannot stand inside a query.', query.span);
      }
    },
  });
}
