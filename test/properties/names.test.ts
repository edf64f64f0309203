// Names that are also properties of every JavaScript object work as any other.
import { Session } from '../../src/session/index.js';

const SCRIPTS = {
  'table and column': (name) =>
    `CREATE TABLE ${name} (${name} INT) USING parquet; SELECT ${name}.${name} FROM ${name} WHERE ${name} > 0`,
  'inferred table': (name) => `SELECT ${name}.${name} FROM ${name}`,
  database: (name) => `CREATE DATABASE ${name}; USE ${name}; CREATE TABLE t (a INT) USING parquet; SELECT a FROM t`,
  view: (name) => `CREATE TEMPORARY VIEW ${name} AS SELECT id AS ${name} FROM range(3); SELECT * FROM ${name}`,
  CTE: (name) => `WITH ${name} AS MATERIALIZED (SELECT id FROM range(3)) SELECT * FROM ${name} a, ${name} b`,
  function: (name) =>
    `CREATE TEMPORARY FUNCTION ${name}(${name} INT) RETURNS INT RETURN ${name} + 1; SELECT ${name}(id) FROM range(3)`,
  variable: (name) => `DECLARE VARIABLE ${name} INT DEFAULT 1; SELECT ${name}`,
  setting: (name) => `SET ${name}=1; SELECT \${${name}} AS a`,
  field: (name) => `SELECT named_struct('${name}', id).${name}, map('${name}', 1)['${name}'] FROM range(3)`,
  'lambda parameter': (name) => `SELECT transform(array(id), ${name} -> ${name} + 1) AS a FROM range(3)`,
  window: (name) => `SELECT sum(id) OVER ${name} AS a FROM range(3) WINDOW ${name} AS (ORDER BY id)`,
};

/** The last result as JSON, with `name` spelled as `shown`. */
function resultOf(script, name, shown) {
  const results = Session.builder().infer().build().explain(script(name));
  expect(results.filter((result) => result.error)).toEqual([]);
  return JSON.stringify(results.at(-1)).replaceAll(name, shown);
}

describe.each(['__proto__', 'constructor'])('%s', (name) => {
  // Of the same length, so that positions and alignment agree.
  const ordinary = 'q'.repeat(name.length);
  test.each(Object.entries(SCRIPTS))('naming: %s', (_, script) => {
    expect(resultOf(script, name, name)).toBe(resultOf(script, ordinary, name));
  });
});
