import { readFileSync } from 'node:fs';
import { Session } from '../../src/session/index.js';

const schema = readFileSync('fixtures/schema.sql', 'utf8');

/** A session that knows the tables of fixtures/schema.sql. */
export function shop(builder = Session.builder()) {
  const session = builder.build();
  expect(session.loadSchema(schema)).toEqual([]);
  return session;
}

/** The result of the last statement, which must have a plan. */
export function explained(sql, session = shop(), options = {}) {
  const result = session.explain(sql, options).at(-1);
  expect(result.error).toBeUndefined();
  return result;
}

/** The error of the first statement that fails. */
export function failure(sql, session = shop()) {
  return session.explain(sql).find((result) => result.error)?.error;
}
