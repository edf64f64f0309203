import { definitionOf } from '../../src/functions/registry.js';
import {
  FAIL_BY_PATTERN,
  FAIL_IF_ANSI,
  MODEST,
  NEVER_FAIL,
  OVERFLOW,
  PARSERS,
} from '../../src/report/advice/fallible.js';
import { explained } from '../support/shop.js';

const advice = (sql) => explained(sql).ctes.find(({ name }) => name === 's').whatIf;
const reason = (sql) => advice(sql).unsafe?.[0];

/** A CTE with the column `x`, which only the first of its two readers needs. */
const reading = (value, first, second = '') => `WITH s AS (
    SELECT shopper_id, outlet_id, state, ${value} AS x, sum(total) AS t, count(voucher) AS n
    FROM purchases GROUP BY shopper_id, outlet_id, state)
  SELECT x, t FROM s ${first} UNION ALL SELECT NULL, t FROM s ${second}`;
const DIGITS = "WHERE state RLIKE '^[0-9]+$'";
const CAST = 'CAST(state AS INT)';

describe('an expression that can fail', () => {
  test.each([
    ['a filter', reading(CAST, DIGITS), /^cast\(state as int\) could fail on rows that RLIKE\(state/],
    ['a filter on another column', reading(CAST, 'WHERE outlet_id = 7'), /outlet_id = 7/],
    ['a filter on an aggregate', reading('sum(total) / count(voucher)', 'WHERE n > 0'), /could fail/],
    ['a broadcast join', reading(CAST, 'JOIN outlets o ON o.town = s.state'), /a join/],
    ['a semi join', reading(CAST, 'WHERE state IN (SELECT town FROM outlets)'), /could fail/],
    [
      'a CASE',
      reading(CAST, '', 'WHERE outlet_id = 7').replace('SELECT x,', "SELECT CASE WHEN state < 'a' THEN x END,"),
      /state < a/,
    ],
    [
      'a limit',
      reading(CAST, '', 'WHERE outlet_id = 7').replace('SELECT x, t FROM s', '(SELECT x, t FROM s LIMIT 3)'),
      /a limit/,
    ],
    ['a filter of the wrong reader', reading(CAST, 'WHERE outlet_id = 7', 'WHERE outlet_id = 8'), /outlet_id = 7/],
    ['a filter, from overflow', reading('outlet_id * 1000000', 'WHERE outlet_id < 99'), /could overflow/],
    ['a test for NULL in another column', reading('outlet_id * 1000000', 'WHERE shopper_id IS NOT NULL'), /isnotnull/],
    ['a filter, in a function', reading("to_date(state, 'yyyyMMdd')", DIGITS), /could fail/],
    ['a filter, as a pattern', reading("'a' RLIKE state", DIGITS), /could fail/],
  ])('is not shared if %s guards it', (_, sql, expected) => {
    expect(advice(sql).recommended).toBe(false);
    expect(reason(sql)).toMatch(expected);
  });

  test.each([
    ['no reader guards it', reading(CAST, '', 'WHERE outlet_id = 7')],
    ['its own CASE guards it', reading(`CASE WHEN state < 'a' THEN ${CAST} END`, '', 'WHERE outlet_id = 7')],
    ['every reader has the guard', reading(CAST, DIGITS, `${DIGITS} AND outlet_id = 7`)],
    [
      'each reader evaluates it on its own rows',
      reading(CAST, 'WHERE outlet_id = 7', 'WHERE outlet_id = 8').replace('NULL', 'x'),
    ],
    ['only NULLs were kept from it', reading(CAST, 'WHERE state IS NOT NULL')],
    ['it is a try_cast', reading('try_cast(state AS INT)', DIGITS)],
    ['it divides by a constant', reading('sum(total) / 2', DIGITS)],
    ['its operands are too small to overflow', reading('CAST(outlet_id AS BIGINT) * 1000 + count(*)', DIGITS)],
    ['it widens', reading('CAST(outlet_id AS BIGINT)', DIGITS)],
    ['its pattern is constant', reading("regexp_extract(state, '[0-9]+', 0)", DIGITS)],
    ['no reader needs it', reading(CAST, DIGITS).replace('SELECT x,', 'SELECT n,')],
    ['ANSI mode is off', `SET spark.sql.ansi.enabled = false; ${reading(CAST, DIGITS)}`],
  ])('is no obstacle if %s', (_, sql) => {
    expect(advice(sql).unsafe).toBeUndefined();
  });

  test('a Python function can fail in any mode', () => {
    const udf = 'CREATE FUNCTION parse(s STRING) RETURNS INT LANGUAGE PYTHON AS $$ return int(s) $$;';
    expect(reason(`SET spark.sql.ansi.enabled = false; ${udf} ${reading('parse(state)', DIGITS)}`)).toMatch(
      /^parse\(state\)/,
    );
  });

  test('the readers of a view may be what guards it', () => {
    const sql = `CREATE TEMPORARY VIEW v AS ${reading(CAST, '', 'WHERE outlet_id = 7')}`;
    expect(reason(sql)).toMatch(/a reader of the view/);
  });

  test("a reader's own filter may have been guarded by a later conjunct that was pushed down", () => {
    const sql = (first, second) => reading('max(voucher)', `WHERE ${first} AND ${second}`);
    expect(reason(sql('CAST(x AS INT) > 0', 'outlet_id = 7'))).toMatch(
      /^cast\(max\(voucher\) as int\) .*outlet_id = 7/,
    );
    expect(reason(sql('outlet_id = 7', 'CAST(x AS INT) > 0'))).toBeUndefined();
  });

  test('every listed function exists', () => {
    for (const name of [MODEST, NEVER_FAIL, FAIL_BY_PATTERN, FAIL_IF_ANSI, OVERFLOW, PARSERS].flatMap((names) => [
      ...names,
    ]))
      if (!/^(date_add|date_sub|shift.*)$/.test(name)) expect(definitionOf(name).name).toBe(name);
  });
});

describe('the shuffle of its rows', () => {
  const totals = (order, readers) => `WITH s AS (
    SELECT shopper_id, sum(total) AS t FROM purchases GROUP BY 1 ${order}) ${readers}`;
  const ABOVE = 'FROM s WHERE shopper_id > (SELECT avg(t) FROM s)';

  test.each([
    ['a random filter', totals('', `SELECT t ${ABOVE} AND rand() < 0.2`)],
    ['rand()', totals('', `SELECT t, rand(7) ${ABOVE}`)],
    ['monotonically_increasing_id()', totals('', `SELECT t, monotonically_increasing_id() ${ABOVE}`)],
    ['a TABLESAMPLE', totals('', `SELECT * FROM (SELECT t ${ABOVE}) TABLESAMPLE (5 PERCENT) REPEATABLE (1)`)],
    ['the result relies', totals('ORDER BY t', `SELECT t ${ABOVE}`)],
    ['a LIMIT relies', totals('ORDER BY t', `SELECT sum(t) FROM (SELECT t ${ABOVE} LIMIT 5)`)],
    ['collect_list() relies', totals('ORDER BY t', `SELECT collect_list(t) ${ABOVE}`)],
  ])('is declined for: %s', (expected, sql) => {
    expect(advice(sql).recommended).toBe(false);
    expect(reason(sql)).toContain(expected);
  });

  test.each([
    totals('ORDER BY t', `SELECT t ${ABOVE} ORDER BY shopper_id`),
    totals('ORDER BY t', `SELECT max(t) ${ABOVE}`),
    totals('', `SELECT t, uuid() ${ABOVE}`),
  ])('is harmless in %s', (sql) => {
    expect(advice(sql).unsafe).toBeUndefined();
  });
});

test('pruning inside the CTE would make Spark fail', () => {
  const sql = `WITH s AS (
      SELECT shopper_id, article_id, dwell_ms FROM clicks JOIN trading_days ON click_day = cal_day WHERE fiscal_quarter = 'Q4')
    SELECT shopper_id FROM s UNION ALL SELECT article_id FROM s WHERE dwell_ms > 5`;
  expect(advice(sql).unsafe).toContain('Spark then fails to plan it correctly');
});
