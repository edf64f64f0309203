// Queries that read one CTE several times in much the same way, which is when Spark may share its work.
import { aggregateCall } from './aggregates.js';
import { isScalar, predicate, scalarValue } from './expressions.js';
import { withClause } from './query.js';

function reference(context, cte) {
  const alias = context.fresh('t');
  const scope = cte.columns.map((column) => ({ ...column, sql: `${alias}.${column.name}` }));
  return {
    sql: `${cte.name} ${alias}`,
    scope,
    where: context.random.maybe(0.35, ` WHERE ${predicate(context.random, scope)}`),
  };
}

function selfJoin({ random }, [first, ...others], key) {
  const joins = others.map(({ sql, scope }) => {
    const type = random.pick(['JOIN', 'JOIN', 'LEFT JOIN', 'FULL JOIN']);
    return `${type} ${sql} ON ${first.scope[key].sql} = ${scope[key].sql}`;
  });
  const list = random.chance(0.5)
    ? '*'
    : [first, ...others].map(({ scope }) => scalarValue(random, scope).sql).join(', ');
  return `SELECT ${list}\nFROM ${[first.sql, ...joins].join('\n')}${first.where}`;
}

function union({ random }, references, key) {
  const whole = random.chance(0.5);
  return references
    .map(({ sql, scope, where }) => `SELECT ${whole ? '*' : scope[key].sql} FROM ${sql}${where}`)
    .join('\nUNION ALL\n');
}

function againstTotals({ random }, [first, ...others]) {
  const totals = others.map(
    ({ sql, scope, where }) => `(SELECT ${aggregateCall(random, scope).sql} FROM ${sql}${where})`,
  );
  return `SELECT *,\n  ${totals.join(',\n  ')}\nFROM ${first.sql}${first.where}`;
}

function againstGroups({ random }, [first, second], key) {
  const { sql, type } = scalarValue(random, first.scope, 0);
  const total = aggregateCall(random, second.scope, type === 'short' ? 'int' : type).sql;
  const correlation = `${second.scope[key].sql} = ${first.scope[key].sql}`;
  return `SELECT * FROM ${first.sql}\nWHERE ${sql} > (SELECT ${total} FROM ${second.sql} WHERE ${correlation})`;
}

export function comparison(context) {
  const { random } = context;
  const prefix = withClause(context, true);
  const cte = context.ctes.at(-1);
  const keys = cte.columns.flatMap((column, index) => (isScalar(column) ? [index] : []));
  const references = random.several(2, 3, () => reference(context, cte));
  const shape =
    keys.length > 0 ? random.pick([selfJoin, selfJoin, union, againstTotals, againstGroups]) : againstTotals;
  return prefix + shape(context, references, random.pick(keys));
}
