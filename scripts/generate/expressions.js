// A scope is a list of `{ sql, type, name?, key? }`: the columns, or other values, that an expression may use.
import { FORMS, GENERIC_FORMS, LITERALS, SCALARS } from './forms.js';

const HOLE = /\{(#?)(\w+)\}/g;

export function isScalar({ type }) {
  return SCALARS.includes(type) || type === 'boolean' || type === 'short';
}

/** A scalar type, of which the scope has a value if it can. */
export function scalarType(random, scope) {
  const present = SCALARS.filter((type) => scope.some((value) => value.type === type));
  return random.pick(present.length > 0 ? present : SCALARS);
}

/** Whether the scope has the values that `form` takes, so that the result is not a mere constant. */
export function fits(form, scope, generic) {
  return [...form.matchAll(HOLE)].every(([, literal, hole]) => {
    const type = hole === 'T' ? generic : hole;
    return literal || type === 'boolean' || scope.some((value) => value.type === type);
  });
}

export function fill(random, form, scope, generic, depth) {
  return form.replace(HOLE, (_, literal, hole) => {
    const type = hole === 'T' ? generic : hole;
    return literal ? random.pick(LITERALS[type]) : expression(random, type, scope, depth);
  });
}

/** An expression of `type`, with about `depth` levels of calls and operators. */
export function expression(random, type, scope, depth) {
  const values = scope.filter((value) => value.type === type);
  const wantsValue = depth <= 0 || !FORMS[type] || random.chance(type === 'boolean' ? 0.15 : 0.55);
  if (values.length > 0 && wantsValue) return random.pick(values).sql;
  const generic = type === 'boolean' ? scalarType(random, scope) : type;
  const forms = SCALARS.includes(type) && random.chance(0.3) ? GENERIC_FORMS : FORMS[type];
  const usable = forms.filter((form) => fits(form, scope, generic) && (depth > 0 || !form.includes('{boolean}')));
  if (usable.length === 0) return random.pick(values.length > 0 ? values.map((value) => value.sql) : LITERALS[type]);
  return fill(random, random.pick(usable), scope, generic, depth - 1);
}

export function predicate(random, scope) {
  return expression(random, 'boolean', scope, random.pick([1, 1, 2, 2, 3]));
}

/** A value of the scope, most often, or else a computation on some. */
export function scalarValue(random, scope, computed = 0.2) {
  const scalars = scope.filter(isScalar);
  if (scalars.length > 0 && !random.chance(computed)) return random.pick(scalars);
  const type = scalarType(random, scope);
  const sql = expression(random, type, scope, 2);
  // A bare number would be read as a position in GROUP BY and ORDER BY.
  return scope.find((value) => value.sql === sql) ?? { type, sql: /^[-( \d)]+$/.test(sql) ? `abs(${sql})` : sql };
}

/** Two values that can be compared, one from each scope. Columns with the same key are preferred. */
export function matchingPair(random, left, right) {
  const pairs = left.filter(isScalar).flatMap((a) => right.filter((b) => a.type === b.type).map((b) => [a, b]));
  const keyed = pairs.filter(([a, b]) => a.key && a.key === b.key);
  if (keyed.length > 0 && random.chance(0.85)) return random.pick(keyed);
  if (pairs.length > 0 && random.chance(0.85)) return random.pick(pairs);
  const type = scalarType(random, left);
  return [left, right].map((scope) => ({ type, sql: expression(random, type, scope, 1) }));
}

export function sortKeys(random, values) {
  const direction = () => random.pick(['', '', '', ' DESC', ' DESC', ' ASC NULLS LAST', ' DESC NULLS FIRST']);
  return values.map((value) => value.sql + direction()).join(', ');
}
