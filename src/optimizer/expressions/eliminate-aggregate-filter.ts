import { isFalse, isTrue, nullLiteral } from '../../ir/build.js';
import { expressionRule } from '../rule.js';

/** Resolves a constant FILTER clause. An aggregate of no rows is a constant. */
export const eliminateAggregateFilter = expressionRule({
  name: 'EliminateAggregateFilter',
  order: 'topDown',
  needs: ['AggregateCall'],
  rewrite(e) {
    if (e.kind !== 'AggregateCall' || !e.filter) return e;
    if (isTrue(e.filter)) return { ...e, filter: undefined };
    return isFalse(e.filter) ? (e.fn.defaultResult?.(e) ?? nullLiteral(e.type)) : e;
  },
});
