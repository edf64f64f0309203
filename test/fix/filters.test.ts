// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
import { edited, fixed, NOTE, OPENING, SCHEMA } from './fixing.js';

const BODY =
  'SELECT shopper_id, state, sum(total) AS amount FROM purchases JOIN refunds USING (purchase_id, shopper_id) GROUP BY 1, 2';
const WARNING = '/* cte-explain: readers need only these rows. Widen this for a new reader */';
const NEWER = { options: [...SCHEMA, '--spark', '4.4'] };

const query = (head, body, [one, other] = ["'lost'", "'paid'"], column = 'state') =>
  `WITH ${head} (${body}) SELECT a.shopper_id, b.amount FROM spend a JOIN spend b USING (shopper_id) ` +
  `WHERE a.${column} = ${one} AND a.amount > 0 AND b.${column} = ${other}`;
const carrying = (filter, alias = '') =>
  `${OPENING}${BODY})${alias} WHERE (true OR rand(0) < 0) ${NOTE} AND (${filter}) ${WARNING}`;

test('what the readers ask for is carried into the shared body, and outlives a change of Spark', async () => {
  const filter = "state IN ('lost', 'paid')";
  const { text, notes } = await fixed(query('spend AS', BODY));
  expect([text, notes]).toEqual([query('spend AS', carrying(filter)), expect.stringContaining(`where ${filter}`)]);
  const withKeyword = (condition) => query('spend AS MATERIALIZED', `${OPENING}${BODY}) WHERE ${condition} ${WARNING}`);
  expect(await edited(query('spend AS', BODY), NEWER)).toBe(withKeyword(`(${filter})`));
  expect(await edited(text, NEWER)).toBe(withKeyword(`(${filter})`));
  expect(await edited(withKeyword(`(${filter})`))).toBe(text);
});

test('a filter uses the names of the column list', async () => {
  const head = 'spend(shopper_id, `the state`, amount) AS';
  expect(await edited(query(head, BODY, undefined, '`the state`'))).toBe(
    query(
      head,
      carrying("`the state` IN ('lost', 'paid')", ' AS spend(shopper_id, `the state`, amount)'),
      undefined,
      '`the state`',
    ),
  );
});

test.each([
  ['quotes', (sql) => `'${sql.replaceAll("'", "\\'")}'`],
  ['%', (sql) => `"${sql.replaceAll('%', '%%')} %s" % ""`],
  ['braces', (sql) => `f"${sql.replace(/[{}]/g, '$&$&')}"`],
])('a filter is written as a Python string needs its %s', async (_, literal) => {
  const column = '`{state} %`';
  const names = `spend(shopper_id, ${column}, amount)`;
  const program = (body) => {
    const [ctes, rest] = query(`${names} AS`, body, undefined, column).split(/(?= SELECT a\.)/);
    return `import pyspark\nspark.sql((${literal(ctes)}) + "${rest}")\n`;
  };
  expect(await edited(program(BODY), { name: 'job.py' })).toBe(
    program(carrying(`${column} IN ('lost', 'paid')`, ` AS ${names}`)),
  );
});

test("a variable's value is never carried", async () => {
  const options = [...SCHEMA, '--var', 'one=lost'];
  expect(await edited(query('spend AS', BODY, ["'${one}'", "'paid'"]), { options })).not.toContain('lost');
});
