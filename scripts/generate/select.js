// One SELECT block.
import { aggregateCall, grouping, windowCalls } from './aggregates.js';
import { expression, isScalar, predicate, scalarValue } from './expressions.js';
import { NONDETERMINISTIC } from './forms.js';
import { fromClause, hint, relatingCondition } from './from.js';
import { scalarSubquery, subqueryPredicate } from './subqueries.js';

function conditions(context, scope, outer) {
  const { random } = context;
  const parts = random.several(0, random.pick([0, 1, 1, 2, 3]), () => predicate(random, scope));
  const rank = scope.find((column) => column.isRank);
  if (rank && random.chance(0.7)) parts.push(`${rank.sql} ${random.pick(['= 1', '<= 3', '< 10'])}`);
  if (outer) parts.push(relatingCondition(random, outer, scope));
  else if (random.chance(0.015)) parts.push(random.pick(['rand() < 0.1', 'rand(3) < 0.5', '1 = 1', '1 = 0']));
  while (context.affords(0.17)) {
    const test = subqueryPredicate(context, scope);
    parts.push(random.chance(0.15) ? `(${test} OR ${predicate(random, scope)})` : test);
  }
  return random.sample(parts, parts.length);
}

function plainValues(context, scope, outer) {
  const { random } = context;
  const keys = scope.filter((column) => column.key);
  const values = [...random.sample(keys, random.between(0, 2)), ...random.sample(scope, random.between(1, 3))];
  values.push(...random.several(0, 2, () => scalarValue(random, scope, 0.9)));
  if (random.chance(0.05)) values.push({ type: 'boolean', sql: `(${predicate(random, scope)})` });
  if (random.chance(0.07)) values.push(scalarValue(random, []));
  if (!outer && random.chance(0.07)) {
    const [type, sql] = random.pick(NONDETERMINISTIC);
    values.push({ type, sql });
  }
  while (context.affords(0.08)) values.push(scalarSubquery(context, scope));
  if (context.affords(0.015)) values.push({ type: 'boolean', sql: `(${subqueryPredicate(context, scope)})` });
  return values;
}

/** The values to select, the scope to compute further ones from, and the clauses after WHERE. */
function aggregation(context, input, { types, oneRow }) {
  const { random } = context;
  const { keys, clause, extras, hasSets } = oneRow ? { keys: [], extras: [] } : grouping(random, input);
  const calls = oneRow
    ? [aggregateCall(random, input, types[0])]
    : random.several(keys.length > 0 && random.chance(0.15) ? 0 : 1, 3, () => aggregateCall(random, input));
  const scope = [...keys, ...calls];
  const values = [...keys.filter((_, index) => index === 0 || random.chance(0.9)), ...calls, ...extras];
  if (random.chance(0.2)) values.push(scalarValue(random, scope, 1));
  const clauses = clause ? [clause] : [];
  if (random.chance(oneRow ? 0.03 : 0.22)) {
    // HAVING can name a grouping key, but not the columns inside a computed one, nor always one of grouping sets.
    const tested = [...keys.filter((key) => key.name && !hasSets), ...calls, aggregateCall(random, input)];
    const value = scalarValue(random, tested, 0);
    const test = context.affords(0.15)
      ? `${value.sql} > ${scalarSubquery(context, input, value.type, 0).sql}`
      : predicate(random, tested);
    clauses.push(`HAVING ${test}`);
  }
  return { values, scope, clauses, hasSets };
}

/** Gives each value a column name: its own where that is free, most of the time. */
function named(context, values) {
  const taken = new Set();
  return values.map((value) => {
    const keeps = value.name && !taken.has(value.name) && context.random.chance(0.8);
    const name = keeps ? value.name : context.fresh('c');
    taken.add(name);
    return { ...value, name, sql: keeps ? value.sql : `${value.sql} AS ${name}` };
  });
}

/**
 * `request.types` fixes the types of the columns, `request.outer` is a scope to correlate with, and `request.oneRow`
 * asks for an aggregate without groups. The result's `hidden` holds what ORDER BY may use besides the columns.
 */
export function select(context, request) {
  const { random } = context;
  const { types, outer, oneRow } = request;
  const from = fromClause(context);
  const where = conditions(context, from.scope, outer);
  const filter = where.length > 0 ? [`WHERE ${where.join(where.join().length > 90 ? '\n  AND ' : ' AND ')}`] : [];
  const aggregates = oneRow || random.chance(outer ? 0.15 : 0.35);
  const body = aggregates ? aggregation(context, from.scope, request) : { scope: from.scope, clauses: [] };
  const block = (list) =>
    [`SELECT ${hint(random, from)}${list}`, `FROM ${from.sql}`, ...filter, ...body.clauses].join('\n');

  if (!aggregates && !types && from.scope.every((column) => column.sql.startsWith(`${from.aliases[0]}.`))) {
    if (random.chance(0.15)) return { sql: block('*'), columns: from.scope, hidden: [] };
  }
  const ofType = (type) => ({ type, sql: expression(random, type, body.scope, random.pick([0, 0, 0, 1, 2])) });
  const values = types?.map(ofType) ?? body.values ?? plainValues(context, from.scope, outer);
  // Spark rejects a window aggregate over a key of grouping sets.
  if (!types && !body.hasSets && random.chance(outer ? 0.05 : 0.2)) values.push(...windowCalls(random, body.scope));
  const columns = named(context, values);
  const distinct = columns.every(isScalar) && random.chance(0.1);
  const list = columns.map((column) => column.sql);
  const sql = block((distinct ? 'DISTINCT ' : '') + list.join(list.join().length > 100 ? ',\n  ' : ', '));
  return { sql, columns, hidden: distinct || aggregates ? [] : from.scope.filter(isScalar) };
}
