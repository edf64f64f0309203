// Queries that turn rows into columns and back. Each takes a relation and gives `{ sql, columns }`.
import { aggregateCall } from './aggregates.js';
import { parenthesized } from './context.js';
import { expression, scalarType, scalarValue } from './expressions.js';
import { LITERALS } from './forms.js';

/** A subquery with just these values, since PIVOT and UNPIVOT keep every column that they do not name. */
function narrowed(context, relation, values) {
  const columns = values.map(({ type }) => ({ type, name: context.fresh('c') }));
  const list = values.map((value, index) => `${value.sql} AS ${columns[index].name}`).join(', ');
  return { sql: parenthesized(`SELECT ${list} FROM ${relation.sql}`), columns };
}

export function pivoted(context, relation) {
  const { random } = context;
  const source = narrowed(
    context,
    relation,
    random.several(3, 3, () => scalarValue(random, relation.scope)),
  );
  const [key, spread, measure] = source.columns;
  const count = { type: 'long', sql: `count(${measure.name})` };
  const call = aggregateCall(random, [{ ...measure, sql: measure.name }]);
  // A call that leaves the measure out would make it a grouping column.
  const { type, sql } = call.sql.includes(measure.name) && !call.sql.includes('FILTER') ? call : count;
  const made = random.sample(LITERALS[spread.type], 2).map((literal) => ({ type, literal, name: context.fresh('c') }));
  const list = made.map(({ literal, name }) => `${literal} AS ${name}`).join(', ');
  return {
    sql: `SELECT * FROM ${source.sql}\nPIVOT (${sql} FOR ${spread.name} IN (${list}))`,
    columns: [key, ...made],
  };
}

export function unpivoted(context, relation) {
  const { random } = context;
  const type = scalarType(random, relation.scope);
  const measures = random.several(2, 3, () => ({ type, sql: expression(random, type, relation.scope, 1) }));
  const source = narrowed(context, relation, [scalarValue(random, relation.scope), ...measures]);
  const [key, ...rest] = source.columns;
  const [label, value] = ['string', type].map((made) => ({ type: made, name: context.fresh('c') }));
  const clause = `(${value.name} FOR ${label.name} IN (${rest.map(({ name }) => name).join(', ')}))`;
  return {
    sql: `SELECT * FROM ${source.sql}\nUNPIVOT ${random.maybe(0.3, 'INCLUDE NULLS ')}${clause}`,
    columns: [key, label, value],
  };
}
