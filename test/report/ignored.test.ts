import { readFileSync, writeFileSync } from 'node:fs';
import { folderWith } from '../support/folder.js';
import { jsonLines, run } from '../support/program.js';
import { explained, shop } from '../support/shop.js';

const IGNORE = '-- cte-explain: ignore single-partition';
const numbered = (table) => `SELECT row_number() OVER (ORDER BY shopper_id) AS n FROM ${table}`;
const [A, B, C] = ['purchases', 'refunds', 'clicks'].map(numbered);
const left = (sql) =>
  shop()
    .explain(sql)
    .flatMap(({ findings }) => findings.map(({ message }) => /from (\w+)$/.exec(message)[1]))
    .sort();

test.each([
  ['a statement, and no other', `${A};\n${IGNORE}\n${B};\n${C}`, ['clicks', 'purchases']],
  ['all of a statement', `${IGNORE}\n-- why\nWITH a AS (${A})\nTABLE a UNION ALL\n${B}`, []],
  ['a CTE', `WITH a AS (${A}),\n${IGNORE}\nb (n) AS (${B})\nTABLE a UNION ALL TABLE b`, ['purchases']],
  ['the first CTE', `WITH\n${IGNORE}\na AS (${A}), b AS (${B})\nTABLE a UNION ALL TABLE b`, ['refunds']],
  ['a CTE after its comma', `WITH a AS (${A})\n${IGNORE}\n, b AS (\n${B})\nTABLE a UNION ALL TABLE b`, ['purchases']],
  ['the CTE that it opens', `WITH a AS (\n${IGNORE}\n${A}), b AS (${B}) TABLE a UNION ALL TABLE b`, ['refunds']],
  [
    'a dbt model, with what is put before it',
    `with __dbt__cte__a as (${A}) ${IGNORE}\nSELECT * FROM __dbt__cte__a`,
    [],
  ],
  ['a subquery', `SELECT * FROM (\n${IGNORE}\n${A}) UNION ALL ${B}`, ['refunds']],
  ['the line that it ends', `${A} ${IGNORE}\nUNION ALL ${B}`, ['refunds']],
  ['a view, for its readers too', `${IGNORE}\nCREATE VIEW v AS ${A};\nTABLE v UNION ALL ${B}`, ['refunds']],
  ['the views that a statement reads', `CREATE VIEW v AS ${A};\n${IGNORE}\nTABLE v`, ['purchases']],
  ['a list, with a reason', `/* CTE-EXPLAIN: ignore unused,  single-partition as it is small */\r\n${A}`, []],
  ['all', `-- cte-explain: ignore all\r\n${A}`, []],
  ['nothing under another name', `-- cte-explain: ignore recomputed\n${A}`, ['purchases']],
  ['nothing from inside a string', `${A} WHERE state = '${IGNORE}'`, ['purchases']],
])('a comment covers %s', (_, sql, tables) => {
  expect(left(sql)).toEqual(tables);
});

test.each([
  ['single-partion', /:1 names 'single-partion', which is no finding.*single-partition/],
  ['', /names no finding/],
])("the name '%s' gets a message", (name, message) => {
  const { findings, assumptions } = explained(`-- cte-explain: ignore ${name}\n${A}`);
  expect([findings.length, assumptions]).toEqual([1, [{ message: expect.stringMatching(message) }]]);
});

test('an accepted finding gets no advice', () => {
  const sql = readFileSync('fixtures/recomputed-cte.sql', 'utf8');
  expect(explained(sql).ctes[0].whatIf.recommended).toBe(true);
  const { findings, ctes } = explained(sql.replace(/^WITH/m, '-- cte-explain: ignore recomputed\nWITH'));
  expect([findings, ctes.filter(({ whatIf }) => whatIf?.recommended)]).toEqual([[], []]);
});

test('in notebooks, programs, and the views of other files', () => {
  const cells = [`${IGNORE}\n${A}`, B];
  const cwd = folderWith({
    'a.sql': `-- Databricks notebook source\n${cells.join('\n\n-- COMMAND ----------\n\n')}`,
    'b.py': `# Databricks notebook source\n${cells.map((cell) => `%sql\n${cell}`.replace(/^/gm, '# MAGIC ')).join('\n\n# COMMAND ----------\n\n')}`,
    'c.ipynb': JSON.stringify({
      metadata: {},
      cells: cells.map((cell) => ({ cell_type: 'code', metadata: {}, source: `%%sql\n${cell}` })),
    }),
    'd.py': cells.map((cell) => `spark.sql("""\n${cell}""")`).join('\n'),
    'e.sql': `TABLE v; ${B}`,
    'v.sql': `${IGNORE}\nCREATE VIEW v AS ${A}`,
  });
  const results = jsonLines(run(['--format', 'json', '.'], { cwd }).stdout);
  expect(results.map(({ findings }) => findings.length)).toEqual([0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]);
});

test('a finding that comes or goes with no change of plan fails no check, and --update stores it', () => {
  const cwd = folderWith({ 'q.sql': `${IGNORE}\n${A}` });
  run(['check', '--update', '.'], { cwd });
  writeFileSync(`${cwd}/q.sql`, A);
  const checked = run(['check', '.'], { cwd });
  expect([checked.status, checked.stdout]).toEqual([0, expect.stringContaining('new finding single-partition')]);
  run(['check', '--update', '.'], { cwd });
  expect(run(['check', '.'], { cwd }).stdout).not.toContain('finding');
});
