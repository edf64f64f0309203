import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Expr, Located, SortItem } from '../../syntax/expression.js';
import type { RowCount } from '../../syntax/query.js';
import { compose, type QueryStep } from './steps.js';
import type { NamedWindows, WindowDefinition } from './windows.js';

/** The clauses that may end any query. */
export interface Organization extends Located {
  readonly orderBy: readonly SortItem[] | null;
  readonly clusterBy: readonly Expr[] | null;
  readonly distributeBy: readonly Expr[] | null;
  readonly sortBy: readonly SortItem[] | null;
  readonly named: readonly WindowDefinition[] | null;
  readonly limit: QueryStep | null;
  readonly skip: QueryStep | null;
}

export function sortItem(child: Expr, ascending: boolean, nullsFirst: boolean | null, span: Span): SortItem {
  return { child, ascending, nullsFirst: nullsFirst ?? ascending, span };
}

export function rowCount(kind: RowCount['kind'], count: Expr, span: Span): QueryStep {
  return (child) => ({ kind, count, child, span });
}

export function limitAll(span: Span): QueryStep {
  return (child) => ({ kind: 'LimitAll', child, span });
}

export function organize(clauses: Organization, windows: NamedWindows, pipe?: true): QueryStep {
  const { orderBy, clusterBy, distributeBy, sortBy, span } = clauses;
  if ([orderBy, clusterBy, distributeBy ?? sortBy].filter(Boolean).length > 1) {
    const message = 'Of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, only the last two go together.';
    throw new SqlError('UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES', message, span);
  }
  const keys = clusterBy ?? distributeBy;
  const order = orderBy ?? sortBy ?? clusterBy?.map((key) => sortItem(key, true, null, key.span));
  return compose(
    keys && ((child) => ({ kind: 'DistributeBy', keys, pipe, child, span })),
    order && ((child) => ({ kind: 'OrderBy', order, global: orderBy !== null, pipe, child, span })),
    windows.define(clauses.named),
    clauses.skip,
    clauses.limit,
  );
}
