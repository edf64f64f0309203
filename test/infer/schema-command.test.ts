import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { run } from '../support/program.js';

const QUERIES = readdirSync('fixtures')
  .filter((name) => name !== 'schema.sql')
  .map((name) => join('fixtures', name));

/** Prints a schema and gives the path of a file that holds it. */
function printed(...args) {
  const { status, stdout, stderr } = run(['schema', '--no-config', ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return join(folderWith({ 'schema.sql': stdout }), 'schema.sql');
}

function plans(...args) {
  const { status, stdout, stderr } = run(['--no-config', '--only', 'plan', ...args]);
  expect({ status, errors: stderr.replace(/^note: .*\n/gm, '') }).toEqual({ status: 0, errors: '' });
  return stdout;
}

test('the guess for a query gives the same plan when passed back', () => {
  const sql = `WITH c AS (SELECT *, score(s.\`a b\`) AS points FROM main.shop.orders WHERE day = '2024-01-01')
    SELECT points + 1, part FROM c JOIN shops USING (shop_id), LATERAL parts(note) p (part)`;
  const facts = ['--size', 'shops=1MB', '--partitioned-by', 'orders=day'];
  expect(plans('-e', sql, '--schema', printed('-e', sql, ...facts))).toBe(plans('-e', sql, ...facts));
});

test('one guess serves many files', () => {
  expect(plans(...QUERIES, '--schema', printed(...QUERIES)).match(/== Physical Plan ==/g)).toHaveLength(QUERIES.length);
});

test('a loaded schema gives the same plans when printed and passed back', () => {
  const schema = ['--schema', 'fixtures/schema.sql'];
  expect(plans(...QUERIES, '--schema', printed(...schema))).toBe(plans(...QUERIES, ...schema));
});

test('views, functions, options and buckets are printed too', () => {
  const folder = folderWith({
    'schema.sql': `USE shop;
      CREATE TABLE t (a INT DEFAULT 1 + 1, b STRING) USING csv OPTIONS (quote "'") CLUSTERED BY (a) INTO 4 BUCKETS LOCATION '/t';
      CREATE VIEW v AS (SELECT a FROM t);
      CREATE FUNCTION twice(x INT) RETURNS INT RETURN x * 2;
      CREATE FUNCTION noise(x INT) RETURNS DOUBLE LANGUAGE PYTHON NOT DETERMINISTIC AS $$ pass $$`,
  });
  const schema = ['--schema', join(folder, 'schema.sql')];
  const sql = 'SELECT shop.twice(a), shop.noise(a) FROM shop.v GROUP BY a';
  expect(plans('-e', sql, '--schema', printed(...schema))).toBe(plans('-e', sql, ...schema));
});

test('a view is printed under its present name, with its present query', () => {
  const folder = folderWith({
    'schema.sql': `CREATE TABLE t (a INT, b INT) USING parquet;
      CREATE VIEW old (x COMMENT 'y') WITH SCHEMA BINDING AS SELECT a AS z FROM t;
      ALTER VIEW old RENAME TO fresh;
      CREATE VIEW w AS SELECT a FROM t;
      ALTER VIEW w SELECT b AS c FROM t;
      CREATE GLOBAL TEMP VIEW g AS (TABLE t)`,
  });
  const schema = ['--schema', join(folder, 'schema.sql')];
  const sql = 'SELECT x, c, a FROM fresh, w, global_temp.g';
  expect(plans('-e', sql, '--schema', printed(...schema))).toBe(plans('-e', sql, ...schema));
});

test('a statement that fails is reported, and the others still count', () => {
  const { status, stdout, stderr } = run(['schema', '--no-config', '-e', 'SELECT a b c; SELECT x FROM t']);
  expect(status).toBe(2);
  expect(stderr).toContain('PARSE_SYNTAX_ERROR');
  expect(stdout).toContain('CREATE TABLE t (\n  x STRING\n)');
});
