import type { TableColumn } from '../../ir/table.js';
import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Column, Expr } from '../../syntax/expression.js';
import type { Query } from '../../syntax/query.js';
import { isBareWord, visitExpr } from '../../syntax/walk.js';
import { withoutCharTypes } from '../../types/data-type.js';

export function defaultOf({ defaultValue, type }: TableColumn, span: Span): Expr {
  return defaultValue
    ? { kind: 'CastTo', child: defaultValue, type, isTry: false, span }
    : { kind: 'Constant', value: null, type: withoutCharTypes(type), span };
}

export function isDefaultKeyword(e: Expr): e is Column {
  return isBareWord(e, 'default');
}

function fillRow(row: readonly Expr[], columns: readonly TableColumn[]): Expr[] {
  return row.map((cell, index) => {
    const column = columns[index];
    if (column && isDefaultKeyword(cell)) {
      return { kind: 'Aliased', child: defaultOf(column, cell.span), names: cell.name, span: cell.span };
    }
    visitExpr(cell, {
      query: () => false,
      expr(e) {
        if (e === cell || !isDefaultKeyword(e) || (cell.kind === 'Aliased' && e === cell.child)) return;
        throw new SqlError('DEFAULT_PLACEMENT_INVALID', 'DEFAULT must be a whole value, not part of one.', e.span);
      },
    });
    return cell;
  });
}

/** Replaces the keyword DEFAULT in the rows that an INSERT writes to `columns`. */
export function fillDefaults(query: Query, columns: readonly TableColumn[]): Query {
  switch (query.kind) {
    case 'Values':
      return { ...query, rows: query.rows.map((row) => fillRow(row, columns)) };
    case 'Select':
      return { ...query, items: fillRow(query.items, columns) };
    case 'AliasedQuery':
    case 'Limit':
    case 'Skip':
    case 'OrderBy':
    case 'WithQuery':
      return { ...query, child: fillDefaults(query.child, columns) };
    default:
      return query;
  }
}
