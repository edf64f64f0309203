// Whole queries: CTEs, set operations, ordering and limits. A query is `{ sql, columns }`.
import { parenthesized } from './context.js';
import { isScalar, predicate, sortKeys } from './expressions.js';
import { NARROWER, NONDETERMINISTIC } from './forms.js';
import { select } from './select.js';

const SET_OPERATORS = [
  [10, 'UNION ALL'],
  [4, 'UNION'],
  [2, 'INTERSECT'],
  [2, 'EXCEPT'],
  [0.5, 'INTERSECT ALL'],
  [0.5, 'EXCEPT ALL'],
];

function withSetOperations(context, first, { outer }) {
  const { random } = context;
  let result = first;
  while (first.columns.every(isScalar) && context.affords(outer ? 0.03 : 0.17)) {
    const types = first.columns.map(({ type }) =>
      NARROWER[type] && random.chance(0.1) ? random.pick(NARROWER[type]) : type,
    );
    const branch = context.sparingly(() => select(context, { types, outer }));
    const sql = random.chance(0.08) ? parenthesized(withOrderAndLimit(context, branch, 0.5)) : branch.sql;
    result = { sql: `${result.sql}\n${random.weighted(SET_OPERATORS)}\n${sql}`, columns: first.columns, hidden: [] };
  }
  return result;
}

function withOrderAndLimit({ random }, { sql, columns, hidden }, probability) {
  const lines = [sql];
  const outputs = columns.filter(isScalar).map(({ name }) => ({ sql: name }));
  const keys = () => random.sample(random.chance(0.2) ? [...outputs, ...hidden] : outputs, random.between(1, 2));
  if (outputs.length > 0 && random.chance(0.1)) outputs.push({ sql: `${columns.findIndex(isScalar) + 1}` });
  const ordered = outputs.length > 0 && random.chance(probability);
  if (ordered) {
    const clause = random.weighted([
      [20, () => `ORDER BY ${sortKeys(random, keys())}`],
      [1, () => `SORT BY ${sortKeys(random, keys())}`],
      [1, () => `DISTRIBUTE BY ${random.pick(outputs).sql}`],
      [1, () => `CLUSTER BY ${random.pick(outputs).sql}`],
    ]);
    lines.push(clause());
  }
  if (random.chance(ordered ? 0.55 : probability / 3)) {
    lines.push(`LIMIT ${random.pick([1, 1, 5, 10, 10, 100, 100, 1000, 0])}${random.maybe(0.1, ' OFFSET 5')}`);
  }
  return lines.join('\n');
}

function recursiveBody(context, name) {
  const { random } = context;
  const anchor = select(context, { types: ['int', random.pick(['int', 'long', 'string'])] });
  const [counter, carried] = anchor.columns.map((column) => `r.${column.name}`);
  const step = random.pick([
    `SELECT ${counter} + 1, ${carried} FROM ${name} r WHERE ${counter} < 10`,
    `SELECT z.zone_id, ${carried} FROM ${name} r JOIN zones z ON z.parent = ${counter}`,
  ]);
  return { sql: `${anchor.sql}\nUNION ALL\n${step}`, columns: anchor.columns };
}

/** Spark shares a CTE unasked only when it is not deterministic, so such bodies are made on purpose. */
function nondeterministicBody(context) {
  const { random } = context;
  const { sql, columns } = query(context, {});
  const [type, call] = context.pickRandom(NONDETERMINISTIC);
  const name = context.fresh('c');
  const scope = columns.map((column) => ({ ...column, sql: column.name }));
  const filter = random.maybe(0.3, ` WHERE ${predicate(random, scope)}`);
  return {
    sql: `SELECT *, ${call} AS ${name} FROM ${parenthesized(sql)}${filter}`,
    columns: [...columns, { name, type }],
  };
}

function definition(context, recursive) {
  const { random } = context;
  const name = context.fresh('cte');
  const body = context.sparingly(() => {
    if (recursive) return recursiveBody(context, name);
    return random.chance(0.1) ? nondeterministicBody(context) : query(context, {});
  });
  const renames = !recursive && random.chance(0.08);
  const columns = body.columns.map((column) => (renames ? { ...column, name: context.fresh('c') } : column));
  const list = renames ? `(${columns.map((column) => column.name).join(', ')})` : '';
  const option = random.weighted([
    [7, ''],
    [recursive ? 0 : 2.2, 'MATERIALIZED '],
    [recursive ? 0 : 0.8, 'NOT MATERIALIZED '],
  ]);
  context.ctes = [...context.ctes, { name, columns, uses: 0 }];
  context.definitions.push({ name, sql: body.sql, option });
  return `${name}${list} AS ${option}${parenthesized(body.sql)}`;
}

export function withClause(context, top) {
  const recursive = top && context.random.chance(0.04);
  const definitions = [definition(context, recursive)];
  while (definitions.length < 5 && context.affords(top ? 0.5 : 0.2)) definitions.push(definition(context, false));
  return `WITH ${recursive ? 'RECURSIVE ' : ''}${definitions.join(',\n')}\n`;
}

/** `request` is as for `select`, `request.top` marks a whole statement's query, and `request.isMain` one whose rows are shown. */
export function query(context, request) {
  const visible = context.ctes;
  const prefix = context.affords(request.top ? 0.8 : 0.06) ? withClause(context, request.top) : '';
  const isLast = request.isMain && context.random.chance(0.6);
  const first = select(context, { ...request, isLast });
  const body = request.oneRow || isLast ? first : withSetOperations(context, first, request);
  const sql = withOrderAndLimit(context, body, request.top ? 0.35 : request.outer || request.oneRow ? 0.02 : 0.1);
  context.ctes = visible;
  return { sql: prefix + sql, columns: body.columns };
}
