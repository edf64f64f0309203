// Aggregate and window calls, and GROUP BY clauses.
import { fill, fits, predicate, scalarType, scalarValue, sortKeys } from './expressions.js';
import { AGGREGATES, ORDERED_WINDOWS } from './forms.js';

const FRAMES = [
  'ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW',
  'ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING',
  'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING',
  'RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING',
];

function call(random, forms, scope, wanted) {
  const generic = wanted ?? scalarType(random, scope);
  const typed = forms.map(([type, form]) => [type === 'T' ? generic : type, form]);
  const possible = typed.filter(([type]) => !wanted || type === wanted);
  const fitting = possible.filter(([, form]) => fits(form, scope, generic));
  const [type, form] = random.pick(fitting.length > 0 ? fitting : possible);
  return { type, sql: fill(random, form, scope, generic, random.pick([0, 0, 0, 1, 2])) };
}

/** `type`, if given, is a scalar type. */
export function aggregateCall(random, scope, type) {
  const value = call(random, AGGREGATES, scope, type);
  return random.chance(0.08) ? { ...value, sql: `${value.sql} FILTER (WHERE ${predicate(random, scope)})` } : value;
}

function distinctValues(random, scope, low, high) {
  const values = random.several(low, high, () => scalarValue(random, scope, 0.15));
  return [...new Map(values.map((value) => [value.sql, value])).values()];
}

function sqlList(values) {
  return values.map((value) => value.sql).join(', ');
}

/** Some window calls, which often share their partitioning or their whole window. */
export function windowCalls(random, scope) {
  let [partition, order] = [];
  return random.several(1, random.pick([1, 2, 3]), (index) => {
    if (index === 0 || random.chance(0.4)) partition = distinctValues(random, scope, random.chance(0.15) ? 0 : 1, 2);
    if (index === 0 || random.chance(0.4)) order = sortKeys(random, distinctValues(random, scope, 1, 2));
    const ordered = random.chance(0.55);
    const forms = ordered ? ORDERED_WINDOWS : AGGREGATES.filter(([, form]) => !/DISTINCT|median|mode/.test(form));
    const value = call(random, forms, scope);
    const clauses = partition.length > 0 ? [`PARTITION BY ${sqlList(partition)}`] : [];
    if (ordered || random.chance(0.5)) {
      clauses.push(`ORDER BY ${order}`);
      if (!ordered && random.chance(0.5)) clauses.push(random.pick(FRAMES));
    }
    return { ...value, sql: `${value.sql} OVER (${clauses.join(' ')})`, isRank: /^\w*(rank|number)\(/.test(value.sql) };
  });
}

/** The keys, the clause that groups by them, and any further values that it makes available. */
export function grouping(random, scope, chanceOfSets) {
  const keys = random.chance(0.15) ? [] : distinctValues(random, scope, 1, random.pick([1, 2, 3]));
  if (keys.length === 0) return { keys, extras: [] };
  const list = sqlList(keys);
  if (!random.chance(chanceOfSets)) return { keys, clause: `GROUP BY ${list}`, extras: [] };
  const sets = random.several(1, 2, () => `(${sqlList(random.sample(keys, random.between(0, 2)))})`);
  const form = random.pick([`ROLLUP (${list})`, `CUBE (${list})`, `GROUPING SETS ((${list}), ${sets.join(', ')})`]);
  const extras = [
    { type: 'long', sql: 'grouping_id()' },
    { type: 'int', sql: `CAST(grouping(${keys[0].sql}) AS INT)` },
  ];
  return { keys, clause: `GROUP BY ${form}`, extras: random.sample(extras, random.between(0, 1)), hasSets: true };
}
