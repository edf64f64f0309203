// FROM clauses. A relation is `{ sql, scope, aliases }`, with any `conditions` that it leaves to WHERE.
import { parenthesized } from './context.js';
import { expression, matchingPair, predicate } from './expressions.js';
import { LITERALS, SCALARS } from './forms.js';
import { pivoted, unpivoted } from './pivots.js';
import { TABLES } from './schema.js';
import { subqueryPredicate } from './subqueries.js';

const JOIN_TYPES = [
  [10, 'JOIN'],
  [6, 'LEFT JOIN'],
  [1.5, 'RIGHT JOIN'],
  [1.5, 'FULL JOIN'],
  [1.5, 'LEFT SEMI JOIN'],
  [1.5, 'LEFT ANTI JOIN'],
  [1, 'CROSS JOIN'],
];

function aliased(context, sql, columns, listsColumns = false) {
  const alias = context.fresh('t');
  const list = listsColumns ? `(${columns.map((column) => column.name).join(', ')})` : '';
  const scope = columns.map((column) => {
    const qualified = `${alias}.${column.name}`;
    return { ...column, sql: qualified, qualified };
  });
  return { sql: `${sql} ${alias}${list}`, scope, aliases: [alias] };
}

function inlineTable(context) {
  const { random } = context;
  const columns = random.several(1, 3, () => ({ name: context.fresh('v'), type: random.pick(SCALARS) }));
  const rows = random.several(1, 3, () => `(${columns.map(({ type }) => random.pick(LITERALS[type])).join(', ')})`);
  return aliased(context, `(VALUES ${rows.join(', ')})`, columns, true);
}

function primary(context) {
  const { random, ctes } = context;
  if (ctes.length > 0 && random.chance(ctes.some((cte) => cte.uses < 2) ? 0.8 : 0.4)) {
    const cte = random.weighted(ctes.map((candidate) => [1 / (1 + candidate.uses) ** 2, candidate]));
    cte.uses++;
    return aliased(context, cte.name, cte.columns);
  }
  if (context.affords(0.2)) {
    const { sql, columns } = context.sparingly(() => context.query({}));
    return aliased(context, parenthesized(sql), columns);
  }
  if (context.affords(0.03)) {
    const { sql, columns } = random.pick([pivoted, unpivoted])(context, primary(context));
    return aliased(context, parenthesized(sql), columns);
  }
  if (random.chance(0.02)) return inlineTable(context);
  if (random.chance(0.015))
    return aliased(context, `range(${random.pick([1, 10, 1e7])})`, [{ name: 'id', type: 'long' }]);
  const table = random.pick(TABLES);
  return aliased(context, table.name + random.maybe(0.01, ' TABLESAMPLE (10 PERCENT) REPEATABLE (3)'), table.columns);
}

/** A condition that relates two scopes: mostly an equality, sometimes with more. */
export function relatingCondition(random, left, right) {
  const compare = (operator) =>
    matchingPair(random, left, right)
      .map((value) => value.sql)
      .join(` ${operator} `);
  const first = random.weighted([
    [30, () => compare('=')],
    [1, () => compare('<=>')],
    [2, () => compare(random.pick(['<', '>=', '<>']))],
    [1, () => `(${compare('=')} OR ${compare('=')})`],
  ]);
  const further = [
    () => compare('='),
    () => compare('>'),
    () => predicate(random, right),
    () => predicate(random, [...left, ...right]),
  ];
  return [first(), ...(random.chance(0.3) ? [random.pick(further)()] : [])].join(' AND ');
}

function combined(left, sql, right, scope = [...left.scope, ...right.scope]) {
  return { sql: `${left.sql}\n${sql}`, scope, aliases: [...left.aliases, ...right.aliases] };
}

function lateralJoin(context, left) {
  const { sql, columns } = context.sparingly(() => context.query({ outer: left.scope }));
  // Spark rejects a lateral subquery that is not deterministic, also by way of a CTE.
  if (context.isRandom) return left;
  const right = aliased(context, `LATERAL ${parenthesized(sql)}`, columns);
  return combined(left, `${context.random.pick(['JOIN', 'LEFT JOIN'])} ${right.sql}`, right);
}

function nestedJoin(context) {
  const [left, right] = [primary(context), primary(context)];
  const type = context.random.pick(['JOIN', 'LEFT JOIN', 'FULL JOIN']);
  const inner = combined(
    left,
    `${type} ${right.sql} ON ${relatingCondition(context.random, left.scope, right.scope)}`,
    right,
  );
  return { ...inner, sql: parenthesized(inner.sql) };
}

/** Tables separated by commas, in an order that may differ from the one in which they can be joined. */
function commaJoin(context) {
  const { random } = context;
  const tables = [primary(context), primary(context)];
  while (tables.length < 5 && context.affords(0.6)) tables.push(primary(context));
  const conditions = tables
    .slice(1)
    .map((table, index) => relatingCondition(random, tables[random.between(0, index)].scope, table.scope));
  const listed = random.sample(tables, tables.length);
  return {
    sql: listed.map((table) => table.sql).join(', '),
    scope: listed.flatMap((table) => table.scope),
    aliases: listed.flatMap((table) => table.aliases),
    conditions,
  };
}

function join(context, left) {
  const { random } = context;
  if (random.chance(0.04)) return lateralJoin(context, left);
  const type = random.weighted(JOIN_TYPES);
  const right = context.affords(0.05) ? nestedJoin(context) : primary(context);
  if (type === 'CROSS JOIN') return combined(left, `${type} ${right.sql}`, right);
  const filters = /SEMI|ANTI/.test(type);
  const shared = right.scope.find((column) => {
    const namesakes = left.scope.filter((other) => other.name === column.name);
    return right.aliases.length === 1 && column.key && namesakes.length === 1 && namesakes[0].type === column.type;
  });
  if (shared && random.chance(0.25)) {
    const others = [...left.scope, ...(filters ? [] : right.scope)].filter((column) => column.name !== shared.name);
    // The merged column belongs to neither side, and a later table may have one of the same name.
    const scope = [...others, { ...shared, sql: shared.name, qualified: undefined }];
    return { ...combined(left, `${type} ${right.sql} USING (${shared.name})`, right, scope), hasUsing: true };
  }
  const test = context.affords(0.04) ? ` AND ${subqueryPredicate(context, random.pick([left, right]).scope, 0)}` : '';
  const sql = `${type} ${right.sql} ON ${relatingCondition(random, left.scope, right.scope)}${test}`;
  return combined(left, sql, right, filters ? left.scope : undefined);
}

function lateralView(context, left) {
  const { random } = context;
  const hasStops = left.scope.some((column) => column.type === 'stops');
  const hasMap = left.scope.some((column) => column.type === 'map');
  const [generator, input, types] = random.weighted([
    [3, ['explode', 'words', ['string']]],
    [2, ['explode', 'numbers', ['int']]],
    [1, ['posexplode', 'words', ['int', 'string']]],
    [hasStops ? 3 : 0, ['inline', 'stops', ['string', 'int']]],
    [hasMap ? 3 : 0, ['explode', 'map', ['string', 'string']]],
  ]);
  const columns = types.map((type) => ({ name: context.fresh('e'), type }));
  const call = `${generator}(${expression(random, input, left.scope, 1)})`;
  const view = aliased(context, `LATERAL VIEW ${random.maybe(0.3, 'OUTER ')}${call}`, columns);
  const sql = `${view.sql} AS ${columns.map((column) => column.name).join(', ')}`;
  return { ...left, ...combined(left, sql, { ...view, aliases: [] }) };
}

export function fromClause(context) {
  if (context.affords(0.08)) return commaJoin(context);
  let relation = primary(context);
  while (!relation.hasUsing && relation.aliases.length < 5 && context.affords(0.45)) relation = join(context, relation);
  return context.random.chance(0.05) ? lateralView(context, relation) : relation;
}

export function hint(random, { aliases }) {
  if (aliases.length > 1 && random.chance(0.15)) {
    const name = random.pick(['BROADCAST', 'BROADCAST', 'MERGE', 'SHUFFLE_HASH', 'SHUFFLE_REPLICATE_NL']);
    return `/*+ ${name}(${random.pick(aliases)}) */ `;
  }
  return random.maybe(
    0.025,
    `/*+ ${random.pick(['REPARTITION(8)', 'REPARTITION(1)', 'COALESCE(2)', 'COALESCE(1)', 'REBALANCE'])} */ `,
  );
}
