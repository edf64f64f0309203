import { BODY, CLOSING, declined, edited, OPENING, query, readers, SCHEMA, SHARED } from './fixing.js';

const MOVED = BODY.replace(' FROM', '\n  FROM');
const twins = (a, b) =>
  `SELECT full_name\nFROM (${a}) t JOIN shoppers USING (shopper_id)\nWHERE amount > (SELECT avg(amount) FROM (${b}))`;
/** SQL before and after: an edit within lines, and one that moves and adds lines. */
const EDITS = [
  [query(`\n  ${BODY}\n`), query(`${OPENING}\n  ${BODY}\n${CLOSING}`)],
  [
    twins(MOVED, MOVED),
    `WITH t_once AS (${OPENING}\n${MOVED}\n${CLOSING})\n${twins('SELECT * FROM t_once', 'SELECT * FROM t_once')}`,
  ],
];

const magic = (mark, sql) =>
  `${mark} Databricks notebook source\n${mark} MAGIC %sql\n${sql.replace(/^/gm, `${mark} MAGIC `)}\n\n${mark} COMMAND ----------\n`;
const cell = (source, outputs = []) => ({ cell_type: 'code', outputs, source });
const notebook = (...cells) => JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, 1);
const linesOf = (sql) => `%%sql\n-- "größe" \\ 🙂\n${sql}`.split(/(?<=\n)/);
const PYTHON = { name: 'job.py' };
const program = (code) => `from pyspark.sql import SparkSession\n${code}\n`;

test.each([
  ['a Databricks SQL source', 'book.sql', (sql) => magic('--', sql)],
  ['a Databricks Python source with CRLF', 'book.py', (sql) => magic('#', sql).replaceAll('\n', '\r\n')],
  ['a Databricks Scala source', 'book.scala', (sql) => magic('//', sql)],
  ['an .ipynb with two equal cells', 'book.ipynb', (sql) => notebook(cell(linesOf(sql)), cell(linesOf(sql)))],
  [
    'an .ipynb with escapes, and a cell as one string',
    'book.ipynb',
    (sql) => notebook(cell(linesOf(sql).join(''))).replace('ö', '\\u00f6'),
  ],
  ['a Python cell of an .ipynb', 'book.ipynb', (sql) => notebook(cell(`spark.sql("""${sql}""")`.split(/(?<=\n)/)))],
  ['a Python string', 'job.py', (sql) => program(`q = """\n${sql}\n"""\nspark.sql(q)`)],
  ['a Python string on one line', 'job.py', (sql) => program(`spark.sql('${sql.replaceAll('\n', '\\n')}')`)],
  [
    'a Scala string with a margin',
    'Job.scala',
    (sql) =>
      `import org.apache.spark.sql._\nobject Job { spark.sql("""${sql.replaceAll('\n', '\n  |')}""".stripMargin) }`,
  ],
])('edits %s', async (_, name, file) => {
  for (const [before, after] of EDITS) expect(await edited(file(before), { name })).toBe(file(after));
});

test('leaves the outputs of a notebook, and its text cells', async () => {
  const others = [{ cell_type: 'markdown', source: linesOf(query()) }, cell([], [{ text: linesOf(query()) }])];
  const file = (sql) => notebook(...others, cell(linesOf(sql)));
  expect(await edited(file(query()), { name: 'book.ipynb' })).toBe(file(query(SHARED)));
});

test.each([
  ['an f-string', (sql) => `spark.sql(f"${sql} AND tier = '{tier}'")`],
  ['%', (sql) => `spark.sql("${sql} AND email LIKE '%%x' AND tier = '%s'" % tier)`],
  ['format', (sql) => `spark.sql("${sql} AND tier = '{}'".format(tier))`],
  ['adjacent literals', (sql) => `spark.sql("${sql.replace(' GROUP', `"  # by shopper\n  ' GROUP`)}')`],
])('edits a string that is made with %s', async (_, code) => {
  const how = { ...PYTHON, options: [...SCHEMA, '--infer'] };
  expect(await edited(program(code(query())), how)).toBe(program(code(query(SHARED))));
});

test('leaves a string that another statement uses too', async () => {
  const code = `ctes = "WITH spend AS (${BODY}) "\nspark.sql(ctes + "${readers()}")\nspark.sql(ctes + "SELECT * FROM spend")`;
  expect(await declined(program(code), PYTHON)).toContain('used more than once');
});

test('takes out no copy that holds code, or a field that counts by position', async () => {
  const sql = (body) => twins(body, body).replaceAll('\n', ' ');
  const how = { ...PYTHON, options: [...SCHEMA, '--infer'] };
  const formatted = `spark.sql("${sql(BODY.replace('GROUP', "WHERE state = '%s' GROUP"))}" % (state, state))`;
  expect(await declined(program(formatted), how)).toContain('put together from parts');
  const built = `q = "${sql(BODY).replaceAll('GROUP', '"\nlog()\nq += "GROUP')}"\nspark.sql(q)`;
  expect(await declined(program(built), how)).toContain('put together from parts');
});
