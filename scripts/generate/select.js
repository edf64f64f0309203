// One SELECT block.
import { aggregateCall, grouping, windowCalls } from './aggregates.js';
import { expression, fill, fits, isScalar, predicate, scalarValue } from './expressions.js';
import { FORMS, NONDETERMINISTIC } from './forms.js';
import { fromClause, hint, relatingCondition } from './from.js';
import { scalarSubquery, subqueryPredicate } from './subqueries.js';

/** The scope as one block spells it: perhaps without qualifiers, and with calls of the file's own functions. */
function spelled({ random, functions }, scope) {
  const isUnique = (column) => scope.filter((other) => other.name === column.name).length === 1;
  const columns = random.chance(0.4)
    ? scope.map((column) => (isUnique(column) ? { ...column, sql: column.name } : column))
    : scope;
  const calls = functions.filter(({ form }) => random.chance(0.7) && fits(form, columns));
  return [...columns, ...calls.map(({ type, form }) => ({ type, sql: fill(random, form, columns, undefined, 0) }))];
}

function conditions(context, scope, outer) {
  const { random } = context;
  const parts = random.several(0, random.pick([0, 1, 1, 2, 3]), () => predicate(random, scope));
  const rank = scope.find((column) => column.isRank);
  if (rank && random.chance(0.7)) parts.push(`${rank.sql} ${random.pick(['= 1', '<= 3', '< 10'])}`);
  if (outer)
    parts.push(
      relatingCondition(random, outer, scope),
      ...random.several(0, random.chance(0.1) ? 1 : 0, () => predicate(random, outer)),
    );
  else if (random.chance(0.015)) parts.push(context.pickRandom(['rand() < 0.1', 'rand(3) < 0.5', '1 = 1', '1 = 0']));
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
  const nested = random.pick(['place', 'stops', 'map', 'words', 'numbers']);
  if (random.chance(0.15) && FORMS[nested].some((form) => fits(form, scope))) {
    values.push({ type: nested, sql: expression(random, nested, scope, 1) });
  }
  if (random.chance(0.05)) values.push({ type: 'boolean', sql: `(${predicate(random, scope)})` });
  if (random.chance(0.12)) values.push(scalarValue(random, []));
  if (outer && random.chance(0.2)) values.push(scalarValue(random, [...scope, ...outer], 1));
  if (!outer && random.chance(0.07)) {
    const [type, sql] = context.pickRandom(NONDETERMINISTIC);
    values.push({ type, sql });
  }
  while (context.affords(0.08)) values.push(scalarSubquery(context, scope));
  if (context.affords(0.015)) values.push({ type: 'boolean', sql: `(${subqueryPredicate(context, scope)})` });
  return values;
}

/** The values to select, the scope to compute further ones from, and the clauses after WHERE. */
function aggregation(context, input, { types, oneRow, outer }) {
  const { random } = context;
  const { keys, clause, extras, hasSets } = oneRow
    ? { keys: [], extras: [] }
    : grouping(random, input, outer ? 0 : 0.12);
  const calls = oneRow
    ? [aggregateCall(random, input, types[0])]
    : random.several(keys.length > 0 && random.chance(0.15) ? 0 : 1, 3, () => aggregateCall(random, input));
  const scope = [...keys, ...calls];
  const values = [...keys.filter((_, index) => index === 0 || random.chance(0.9)), ...calls, ...extras];
  if (random.chance(0.2)) values.push(scalarValue(random, scope, 1));
  const clauses = clause ? [clause] : [];
  if (clause && !hasSets && !types && keys.every((key) => values.includes(key)) && random.chance(0.25)) {
    const positions = keys.map((key) => values.indexOf(key) + 1).join(', ');
    clauses[0] = `GROUP BY ${positions}`;
  }
  if (random.chance(oneRow ? 0.03 : 0.22)) {
    // HAVING can name a grouping key, but not the columns inside a computed one, nor always one of grouping sets.
    const tested = [...keys.filter((key) => key.name && !hasSets), ...calls, aggregateCall(random, input)];
    const value = scalarValue(random, tested, 0);
    const test = context.affords(0.15)
      ? `${value.sql} > ${scalarSubquery(context, input, value.type, 0).sql}`
      : predicate(random, tested);
    clauses.push(`HAVING ${test}`);
  }
  return { values, scope, clauses, hasSets, calls };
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

/** Further columns that the select list alone can make: a generator, or a use of an earlier alias. */
function listOnlyColumns(context, columns, scope, isPlain) {
  const { random } = context;
  const aliases = columns
    .filter(({ name, sql }) => sql.endsWith(` AS ${name}`))
    .map(({ name, type }) => ({ type, sql: name }));
  if (aliases.length > 0 && random.chance(0.06)) return named(context, [scalarValue(random, aliases, 1)]);
  if (!isPlain || !random.chance(0.04)) return [];
  return named(context, [
    { type: 'string', sql: `${random.pick(['explode', 'explode_outer'])}(${expression(random, 'words', scope, 1)})` },
  ]);
}

/** `t.*`, perhaps less a column, and perhaps with another after it. */
function starList(context, from, scope) {
  const { random } = context;
  const alias = random.pick(from.aliases);
  const own = from.scope.filter((column) => column.sql.startsWith(`${alias}.`));
  if (own.length === 0 || from.hasUsing) return undefined;
  const dropped = own.length > 1 && random.chance(0.15) ? random.pick(own) : undefined;
  const star = `${own.length < from.scope.length ? `${alias}.` : ''}*${dropped ? ` EXCEPT (${dropped.name})` : ''}`;
  const added = random.chance(0.5)
    ? []
    : random.chance(0.5)
      ? windowCalls(random, scope)
      : [scalarValue(random, scope, 1)];
  const extras = named(
    context,
    added.map((value) => ({ ...value, name: undefined })),
  );
  return {
    list: [star, ...extras.map((column) => column.sql)].join(', '),
    columns: [...own.filter((column) => column !== dropped), ...extras],
  };
}

/**
 * `request.types` fixes the types of the columns, `request.outer` is a scope to correlate with, and `request.oneRow`
 * asks for an aggregate without groups. The result's `hidden` holds what ORDER BY may use besides the columns.
 */
export function select(context, request) {
  const { random } = context;
  const { types, outer, oneRow } = request;
  const from = fromClause(context);
  const scope = spelled(context, from.scope);
  const where = [...(from.conditions ?? []), ...conditions(context, scope, outer)];
  const filter = where.length > 0 ? [`WHERE ${where.join(where.join().length > 90 ? '\n  AND ' : ' AND ')}`] : [];
  const aggregates = oneRow || random.chance(outer ? 0.15 : 0.35);
  const body = aggregates ? aggregation(context, scope, request) : { scope, clauses: [] };
  const block = (list) =>
    [`SELECT ${hint(random, from)}${list}`, `FROM ${from.sql}`, ...filter, ...body.clauses].join('\n');

  const star = !aggregates && !types && random.chance(0.15) && starList(context, from, scope);
  if (star) return { sql: block(star.list), columns: star.columns, hidden: [] };
  const ofType = (type) => ({ type, sql: expression(random, type, body.scope, random.pick([0, 0, 0, 1, 2])) });
  const values = types?.map(ofType) ?? body.values ?? plainValues(context, scope, outer);
  // Spark rejects a window aggregate over a key of grouping sets.
  const windows = !types && !body.hasSets && random.chance(outer ? 0.05 : 0.2) ? windowCalls(random, body.scope) : [];
  const columns = named(context, [...values, ...windows]);
  const isPlain = !aggregates && !outer && windows.length === 0;
  if (!types && !body.hasSets && windows.length === 0)
    columns.push(...listOnlyColumns(context, columns, scope, isPlain));
  const distinct = columns.every(isScalar) && random.chance(0.1);
  const list = columns.map((column) => column.sql);
  // Nothing refers to the outermost query's further columns, so Spark can be left to name them.
  if (request.isLast && random.chance(0.3)) list.push(scalarValue(random, body.scope, 0.8).sql);
  const sql = block((distinct ? 'DISTINCT ' : '') + list.join(list.join().length > 100 ? ',\n  ' : ', '));
  // ORDER BY reaches an aggregate call only when nothing stands between the two.
  const isDirect =
    !body.hasSets && columns.length === values.length && !body.clauses.some((clause) => clause.startsWith('HAVING'));
  const sortable = aggregates ? body.calls.filter(() => isDirect) : from.scope;
  return { sql, columns, hidden: distinct ? [] : sortable.filter(isScalar) };
}
