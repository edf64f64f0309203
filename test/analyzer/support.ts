import { Session } from '../../src/session/index.js';

const SCHEMA = `
CREATE TABLE orders (id INT, buyer INT, total DECIMAL(8,2), address STRUCT<town: STRING, zip: STRING>) USING parquet;
CREATE TABLE buyers (id INT, name STRING DEFAULT 'anon', region STRING) USING parquet PARTITIONED BY (region);
CREATE TABLE changes (id SMALLINT, name STRING, region STRING, gone BOOLEAN) USING parquet;
`;

export function newSession() {
  const session = Session.builder().build();
  session.loadSchema(SCHEMA);
  return session;
}

export const explain = (sql, session = newSession(), mode = 'simple') => session.explain(sql, { mode }).at(-1);

/** The error, with the text that it points at. */
export function failure(sql, session = newSession()) {
  const { error } = explain(sql, session);
  return { ...error, at: error?.sourceLine?.substr(error.column - 1, error.length) };
}

export function analyzed(sql, session = newSession()) {
  const { explain: text, error } = explain(sql, session, 'extended');
  if (error) throw new Error(`${error.condition}: ${error.message}`);
  return text
    .split(/^== /m)
    .find((part) => part.startsWith('Analyzed'))
    .replace(/#\d+L?/g, '');
}
