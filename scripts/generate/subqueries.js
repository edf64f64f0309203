// Subqueries in expressions.
import { parenthesized } from './context.js';
import { scalarType, scalarValue } from './expressions.js';
import { LITERALS } from './forms.js';

function subquery(context, scope, correlation, request) {
  // Inside, a bare name could mean one of the subquery's own columns.
  const visible = scope.filter((value) => value.qualified).map((value) => ({ ...value, sql: value.qualified }));
  const outer = context.random.chance(correlation) ? visible : undefined;
  return parenthesized(context.sparingly(() => context.query({ ...request, outer })).sql);
}

export function scalarSubquery(context, scope, type = scalarType(context.random, scope), correlation = 0.5) {
  return { type, sql: subquery(context, scope, correlation, { types: [type], oneRow: context.random.chance(0.85) }) };
}

/** `scalarCorrelation` is the chance that a scalar subquery is correlated, which Spark does not allow in a join. */
export function subqueryPredicate(context, scope, scalarCorrelation = 0.5) {
  const { random } = context;
  const not = random.maybe(0.3, 'NOT ');
  const exists = () => `${not}EXISTS ${subquery(context, scope, 0.9, { types: ['int'] })}`;
  const among = () => {
    const values = random.several(1, random.chance(0.15) ? 2 : 1, () => scalarValue(random, scope));
    const list = values.map((value) => value.sql).join(', ');
    const query = subquery(context, scope, 0.3, { types: values.map((value) => value.type) });
    return `${values.length > 1 ? `(${list})` : list} ${not}IN ${query}`;
  };
  const compared = () => {
    const value = scalarValue(random, scope);
    return `${value.sql} ${random.pick(LITERALS.comparison)} ${scalarSubquery(context, scope, value.type, scalarCorrelation).sql}`;
  };
  return random.pick([exists, among, compared])();
}
