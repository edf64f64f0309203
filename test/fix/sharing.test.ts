// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
import { BODY, CLOSING, declined, edited, fixed, NOTE, OPENING, query, readers, SCHEMA, SHARED } from './fixing.js';

const on = (spark) => ({ options: [...SCHEMA, '--spark', spark] });
const withOption = (option, body = BODY) => query(body).replace('AS (', `AS ${option} (`);

describe('the form', () => {
  test('goes around a body of several lines, and follows its letter case', async () => {
    const sql = (opening, closing) =>
      `with spend as (${opening} -- by shopper\n\t${BODY.toLowerCase()} -- ends in ) a comment\n${closing})\n${readers()}\n`;
    expect(await edited(sql('', ''))).toBe(sql('select * from (', `) where true or rand(0) < 0 ${NOTE}`));
  });

  test.each([
    ['a column list', (body) => `WITH spend(shopper_id, amount) AS (${body}) ${readers()}`],
    ['no AS', (body) => `WITH spend (${body}) ${readers()}`],
    ['a quoted name', (body) => `WITH \`the (spend\` AS (${body}) ${readers('`the (spend`')}`],
    ['a WITH around it', (body) => `WITH outside AS (${query(body)}) SELECT * FROM outside`],
    ['a subquery around it', (body) => `SELECT count(*) FROM (${query(body)})`],
    ['WITH RECURSIVE', (body) => query(body).replace('WITH', 'WITH RECURSIVE')],
    ['a write', (body) => `CREATE TABLE best USING parquet AS ${query(body)}`],
    ['two statements', (body) => `${query(body)};\n${query(body)} LIMIT 5;`],
  ])('fits a CTE with %s', async (_, sql) => expect(await edited(sql(BODY))).toBe(sql(SHARED)));

  test.each([
    ['two columns of one name', BODY.replace(' FROM', ', count(*) AS n, max(total) AS n FROM')],
    ['a WITH of its own', `WITH paid AS (SELECT * FROM purchases) ${BODY.replace('purchases', 'paid')}`],
    ['parentheses', `(${BODY})`],
  ])('fits a body with %s', async (_, body) => expect(await edited(query(body))).toBe(query(OPENING + body + CLOSING)));
});

describe('the keyword', () => {
  test('is used where Spark has it', async () =>
    expect(await edited(query(), on('4.4'))).toBe(withOption('MATERIALIZED')));

  test('becomes the form for an older Spark, and the same text again for a newer', async () => {
    const sql = withOption('MATERIALIZED', `\n  ${BODY} -- all time\n`);
    const older = await edited(sql);
    expect(older).toBe(query(`${OPENING}\n  ${BODY} -- all time\n${CLOSING}`));
    expect(await edited(older, on('4.4'))).toBe(sql);
  });

  test('takes the place of a form that was written by hand, whose comments stay', async () => {
    const sql = query(`select *\nfrom (${BODY}) /* keep */ where TRUE or RAND(0) < 0`);
    expect(await edited(sql, on('4.4'))).toBe(withOption('materialized', `\n${BODY}/* keep */ `));
  });

  test('is taken out where the form would do nothing', async () => {
    const sql = (option) => `WITH spend AS ${option}(${BODY}) SELECT * FROM spend`;
    const { text, notes } = await fixed(sql('MATERIALIZED '));
    expect([text, notes]).toEqual([sql(''), expect.stringContaining('Spark 4.1 has no MATERIALIZED')]);
  });

  test('stays where the rows depend on it', async () => {
    const sql = 'WITH r AS NOT MATERIALIZED (SELECT rand() AS x) SELECT * FROM r UNION ALL SELECT * FROM r';
    expect(await declined(sql)).toContain('would get other rows');
  });

  test('NOT MATERIALIZED is respected', async () => {
    expect(await declined(withOption('NOT MATERIALIZED'), on('4.4'))).toContain('Nothing to change');
  });
});

describe('a comment that accepts the finding', () => {
  test.each([
    ['recomputed', query()],
    ['needs-newer-spark', withOption('MATERIALIZED')],
  ])('%s stops the edit', async (rule, sql) => {
    expect(await declined(`-- cte-explain: ignore ${rule}\n${sql}`)).toBe('Nothing to change.\n');
  });
});

test('where no CTE can be shared, the statement is given with a cache around it', async () => {
  const insert = (body) => `INSERT INTO shopper_spend ${query(body).replace('full_name', 'shopper_id')}`;
  const notes = await declined(insert(BODY), on('3.5'));
  const [, script] = notes.split('\n\n');
  expect(script).toContain(`CACHE TABLE spend_cached;\n${insert('SELECT * FROM spend_cached')};\nUNCACHE TABLE`);
  expect(await declined(script, on('3.5'))).toBe('Nothing to change.\n');
});

test('corr divides by zero in a group of equal values, which a reader may keep from it', async () => {
  const sql = `WITH s AS (SELECT shopper_id, state, corr(total, outlet_id) AS c, sum(total) AS t FROM purchases GROUP BY 1, 2)
    SELECT shopper_id, c, t FROM s WHERE state = 'paid' UNION ALL SELECT shopper_id, 0, t FROM s`;
  expect(await declined(sql)).toMatch(/corr.* could fail/);
});

describe('what is not known', () => {
  const guessing = { options: [] };

  test('variables in names and values stay as they are', async () => {
    const body = BODY.replace('purchases', "${db}.purchases WHERE state = '${state}' AND outlet_id IN (1, ${outlet})");
    expect(await edited(query(body), guessing)).toBe(query(OPENING + body + CLOSING));
  });

  test('a variable that may hold any SQL stops the edit, until it has a value', async () => {
    const sql = (body) => `${query(body)} AND \${more}`;
    const options = [...SCHEMA, '--infer'];
    expect(await declined(sql(BODY), { options })).toContain('Pass --var more=VALUE');
    expect(await edited(sql(BODY), { options: [...options, '--var', 'more=true'] })).toBe(sql(SHARED));
  });

  test('a definition that a variable holds is not edited', async () => {
    const options = [...SCHEMA, '--var', `body=(${BODY})`];
    expect(await declined(`WITH spend AS \${body} ${readers()}`, { options })).toContain('declined');
  });

  test('nor is one in the string of EXECUTE IMMEDIATE', async () => {
    expect(await declined(`EXECUTE IMMEDIATE '${query()}'`)).toContain('in a string');
  });

  test('a guessed target of a MERGE may be Iceberg', async () => {
    const sql = `MERGE INTO best t USING (${query()}) s ON t.full_name = s.full_name WHEN MATCHED THEN DELETE`;
    expect(await declined(sql, { options: [...SCHEMA, '--infer'] })).toContain('Iceberg');
  });
});

describe('in a view', () => {
  test('that is stored, only the keyword is used', async () => {
    expect(await declined(`CREATE VIEW best AS ${query()}`)).toContain('non-deterministic');
    expect(await edited(`CREATE VIEW best AS ${query()}`, on('4.4'))).toContain('AS MATERIALIZED (');
  });

  test('that is temporary, its readers must still plan', async () => {
    const sql = (body, reader) => `CREATE TEMP VIEW best AS ${query(body)};\n${reader}`;
    expect(await edited(sql(BODY, 'SELECT * FROM best'))).toBe(sql(SHARED, 'SELECT * FROM best'));
    const joined = 'SELECT 1 FROM shoppers s JOIN outlets o ON s.full_name IN (SELECT full_name FROM best)';
    expect(await declined(sql(BODY, joined))).toMatch(/q.sql:2 reads it.*INVALID_NON_DETERMINISTIC/);
  });
});
