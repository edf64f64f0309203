// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
import { BODY, CLOSING, declined, edited, fixed, OPENING, readers, SCHEMA, SHARED } from './fixing.js';

const VIEW = `CREATE TEMP VIEW spend AS ${BODY};\n`;
const ONCE = `spend_once AS (${OPENING}SELECT * FROM spend${CLOSING})`;
const twice = (first, second) =>
  `SELECT full_name FROM (${first}) t JOIN shoppers USING (shopper_id) WHERE amount > (SELECT avg(amount) FROM (${second}))`;

describe('a view that is read twice', () => {
  test('is read once, by a new CTE', async () => {
    const { text, notes } = await fixed(VIEW + readers());
    expect(text).toBe(`${VIEW}WITH ${ONCE} ${readers('spend_once AS spend')}`);
    expect(notes).toContain('spend: its 2 uses now read the CTE spend_once, computed once in place of 2 times');
  });

  test('gets its CTE before the first that reads it, and aliases stay', async () => {
    const sql = (added, name) =>
      `${VIEW}WITH\n  one AS (SELECT 1),\n  ${added}mean AS (SELECT avg(amount) AS m FROM ${name} a)\n` +
      `SELECT full_name FROM ${name} b JOIN shoppers USING (shopper_id), one WHERE b.amount > (SELECT m FROM mean)`;
    expect(await edited(sql('', 'spend'))).toBe(sql(`${ONCE},\n  `, 'spend_once'));
  });

  test('gets it after INSERT', async () => {
    const insert = `CREATE TABLE best (name STRING, amount DECIMAL(22,2)) USING parquet;\n${VIEW}INSERT INTO best\n`;
    expect(await edited(insert + readers())).toBe(`${insert}WITH ${ONCE}\n${readers('spend_once AS spend')}`);
  });

  test('is left where other views read it', async () => {
    const sql = `${VIEW}CREATE TEMP VIEW mean AS SELECT avg(amount) AS m FROM spend;
      SELECT full_name FROM spend JOIN shoppers USING (shopper_id) WHERE amount > (SELECT m FROM mean)`;
    expect(await declined(sql)).toMatch(/another view reads it.*CACHE TABLE spend;/s);
  });
});

describe('a query that is written twice', () => {
  const READ = 'SELECT * FROM t_once';

  test('becomes a CTE', async () => {
    expect(await edited(twice(BODY, BODY.toLowerCase()))).toBe(`WITH t_once AS (${SHARED}) ${twice(READ, READ)}`);
  });

  test('keeps the names that each copy gave its columns', async () => {
    const other = 'SELECT p.shopper_id AS who, sum(p.total) AS amount FROM purchases p GROUP BY 1';
    expect(await edited(twice(BODY, other))).toBe(
      `WITH t_once AS (${SHARED}) ${twice(READ, `${READ} AS t_once(who, amount)`)}`,
    );
  });

  test('is read from the CTE that it already is', async () => {
    const sql = (a, b) =>
      `WITH a AS (${a}), b AS (${b}) SELECT * FROM a JOIN shoppers USING (shopper_id) WHERE amount > (SELECT avg(amount) FROM b)`;
    expect(await edited(sql(BODY, BODY))).toBe(sql(SHARED, 'SELECT * FROM a'));
  });

  test('is not moved out of the sight of a CTE that it reads', async () => {
    const sql = `SELECT * FROM (WITH purchases AS (SELECT * FROM purchases WHERE total > 5) ${twice(BODY, BODY)})`;
    expect(await declined(sql)).toContain('declined');
  });

  test('loses no comment', async () => {
    expect(await declined(twice(BODY, BODY.replace('FROM', '/* on purpose */ FROM')))).toContain('comments');
  });

  test('is not one query merely because two variables are equal now', async () => {
    const body = (name) => BODY.replace('GROUP', `WHERE total > \${${name}} GROUP`);
    const options = [...SCHEMA, '--var', 'a=5', '--var', 'b=5'];
    expect(await declined(twice(body('a'), body('b')), { options })).toContain('written differently');
  });
});
