import { Session } from '../../src/session/index.js';
import { explained, shop } from '../support/shop.js';

const on = (spark) => shop(Session.builder().spark(spark));
const named = (result, name) => result.ctes.find((cte) => cte.name === name);
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const GUARD = 'true OR rand(0) < 0';
const TOTALS = 'SELECT shopper_id, sum(total) AS t FROM purchases GROUP BY 1';
const READERS = 'SELECT shopper_id, t FROM s JOIN shoppers USING (shopper_id) WHERE t > (SELECT avg(t) FROM s)';

describe('carried filters', () => {
  const BODY = 'SELECT shopper_id, outlet_id AS o, placed_on, sum(total) AS t FROM purchases GROUP BY 1, 2, 3';
  const compared = (first, second, body = BODY, join = 'JOIN') => `WITH s AS (${body})
    SELECT a.t, b.t FROM s a ${join} s b ON a.shopper_id = b.shopper_id AND ${second} WHERE a.t > 0 AND ${first}`;
  const filterOf = (sql) => named(explained(sql), 's').whatIf.filter;

  test.each([
    ['a.o = 2001', 'b.o = 2001 + 1', 'o IN (2001, 2002)'],
    ['a.o IN (3, 1)', 'b.o = 3', 'o IN (1, 3)'],
    ['a.o > 5', 'b.o >= 9', 'o > 5'],
    ['a.o BETWEEN 1 AND 4', '7 = b.o', '(o >= 1 AND o <= 4 OR o = 7)'],
    ['a.o = 1', 'b.o = a.o AND b.placed_on IS NOT NULL', 'o = 1'],
    ["a.placed_on = '2025-01-01'", "b.placed_on = '2024-01-01'", "placed_on IN ('2024-01-01', '2025-01-01')"],
  ])('%s and %s imply %s', (first, second, filter) => {
    expect(filterOf(compared(first, second))).toBe(filter);
  });

  test.each([
    ['one reader has none', compared('a.o = 1', 'b.placed_on IS NOT NULL')],
    ['NULLs pass', compared('a.o = 1', '(b.o = 2 OR b.o IS NULL)')],
    ['an outer join keeps the rows', compared('a.o = 1', 'b.o = 2', BODY, 'FULL JOIN')],
    ['it reads the clock', compared("a.placed_on = DATE '2025-01-01'", 'b.placed_on = current_date()')],
    ['its text reads the clock', compared("a.placed_on = DATE '2025-01-01'", "b.placed_on = DATE 'today'")],
    ['a variable gives the value', `SET year = 2002; ${compared('a.o = 2001', `b.o = \${year}`)}`],
    ['a declared variable does', `DECLARE y = 2002; ${compared('a.o = 2001', 'b.o = y')}`],
    [
      'the body has it already',
      compared('a.o = 1', 'b.o = 2', BODY.replace('GROUP', 'WHERE outlet_id IN (1, 2) GROUP')),
    ],
    [
      'a window reads the other rows',
      `WITH s AS (${BODY}) SELECT t FROM s WHERE o = 1 AND t > 0 UNION ALL
       SELECT r FROM (SELECT o, rank() OVER (PARTITION BY shopper_id ORDER BY t) AS r FROM s) WHERE o = 2`,
    ],
  ])('none is carried if %s', (_, sql) => {
    expect(filterOf(sql)).toBeUndefined();
  });

  test("none is carried where Spark's own OR gets down", () => {
    const { whatIf } = named(explained(compared('a.o = 1', 'b.o = 2').replace('a.t > 0 AND', '')), 's');
    expect([whatIf.recommended, whatIf.filter]).toEqual([true, undefined]);
  });

  test("none goes into a view's CTE from a statement that reads the view", () => {
    const view = `CREATE TEMPORARY VIEW v AS WITH s AS (${BODY})
      SELECT o, t FROM s WHERE t > 0 UNION ALL SELECT o, t FROM s WHERE shopper_id > 0;`;
    expect(named(explained(`${view} SELECT * FROM v WHERE o = 1`), 's').whatIf).not.toHaveProperty('filter');
  });

  test('a filter that is lost is a cost, and can outweigh the saving', () => {
    const body = `SELECT p.shopper_id, outlet_id AS o, state, sum(units) AS t
      FROM purchases p JOIN purchase_items USING (purchase_id) GROUP BY 1, 2, 3`;
    expect(named(explained(compared('a.o = 1', "b.state = 'held'", body)), 's').whatIf).toMatchObject({
      recommended: false,
      costs: expect.arrayContaining([expect.stringMatching(/loses the readers' filter on .* of purchases/)]),
    });
  });

  describe('uncovered-reader', () => {
    const NOTE = '/* cte-explain: readers need only these rows */';
    const carrying = (second, filter = `o IN (1, 2) ${NOTE}`) =>
      compared('a.o = 1', second, `SELECT * FROM (${BODY}) WHERE (${GUARD}) AND ${filter}`);

    test.each(['b.o = 2', 'b.o = a.o', 'b.o IN (2, 1)'])('is absent for %s', (second) => {
      expect(rulesOf(explained(carrying(second)))).toEqual([]);
    });

    test.each(['b.o = 3', 'b.o >= 2', 'b.t > 9'])('is found for %s', (second) => {
      expect(explained(carrying(second)).findings).toMatchObject([
        { rule: 'uncovered-reader', cte: 's', message: expect.stringContaining('line 2') },
      ]);
    });

    test("leaves alone a filter that is the author's own", () => {
      expect(rulesOf(explained(carrying('b.o = 3', 'o IN (1, 2)')))).toEqual([]);
    });

    test('is found under the keyword too, through a list of columns', () => {
      const sql = `WITH s (k, n, d, t) AS MATERIALIZED (SELECT * FROM (${BODY}) AS s(k, n, d, t) WHERE n > 5 ${NOTE})
        SELECT t FROM s WHERE n = 6 UNION ALL SELECT t FROM s WHERE n = `;
      expect([5, 7].map((n) => rulesOf(explained(sql + n, on('4.4'))))).toEqual([['uncovered-reader'], []]);
    });
  });
});

describe('the form for a Spark before 4.4', () => {
  test.each(['3.5', '4.1'])('is shared on purpose on %s, with no finding and no more advice', (spark) => {
    const result = explained(`WITH s AS (SELECT * FROM (${TOTALS}) WHERE ${GUARD}) ${READERS}`, on(spark));
    expect(result.ctes).toMatchObject([{ decision: 'materialized', reason: 'on-purpose', computed: 1 }]);
    expect([result.findings, result.ctes[0].whatIf]).toEqual([[], undefined]);
  });

  test.each(['INSERT INTO shopper_spend', 'CREATE TABLE best USING parquet AS'])(
    'is ignored on 3.5 under %s',
    (head) => {
      const rules = rulesOf(
        explained(`${head} WITH s AS (SELECT * FROM (${TOTALS}) WHERE ${GUARD}) ${READERS}`, on('3.5')),
      );
      expect([rules.includes('option-ignored'), rules.includes('inconsistent-rows')]).toEqual([true, false]);
    },
  );

  test('does not make a reader random', () => {
    const result = explained(`WITH g AS (SELECT * FROM (${TOTALS}) WHERE ${GUARD}), s AS (SELECT * FROM g) ${READERS}`);
    expect([named(result, 's').reason, result.findings]).toEqual(['on-purpose', []]);
  });

  test('is not advised for a stored view, where it is defined or where it is read', () => {
    const sql = (scope) => `CREATE ${scope} VIEW v AS WITH s AS (${TOTALS}) ${READERS}; SELECT * FROM v`;
    const advised = (scope) =>
      shop()
        .explain(sql(scope))
        .map(({ ctes }) => ctes[0].whatIf.recommended);
    expect([advised(''), advised('TEMPORARY')]).toEqual([
      [false, false],
      [true, true],
    ]);
  });

  test('is refused in a join condition, where the keyword is not', () => {
    const sql = `WITH s AS (${TOTALS})
      SELECT t FROM s JOIN shoppers h ON h.shopper_id = s.shopper_id AND invited_by > (SELECT avg(t) FROM s)`;
    expect(explained(sql).ctes[0].whatIf).toMatchObject({
      recommended: false,
      obstacle: expect.stringMatching(/join condition/),
    });
    expect(explained(sql, on('4.4')).ctes[0].whatIf.recommended).toBe(true);
  });
});

describe('a script', () => {
  const write = (
    base,
    head = 'INSERT INTO shopper_spend',
    own = 'SELECT shopper_id, sum(total) FROM paid GROUP BY 1',
  ) => `${head} WITH other AS (SELECT 1), paid AS (${base}), s (shopper_id, t) AS (${own}) ${READERS}`;
  const PAID = "SELECT * FROM purchases WHERE state = 'paid'";
  const ICEBERG = 'CREATE TABLE best (shopper_id BIGINT, t DECIMAL(22, 2)) USING iceberg;';
  const merge = (
    own = 'SELECT shopper_id, sum(total) AS t FROM paid GROUP BY 1',
  ) => `WITH paid AS (${PAID}), s AS (${own})
    MERGE INTO best USING (${READERS}) n ON best.shopper_id = n.shopper_id WHEN MATCHED THEN UPDATE SET t = n.t`;

  test.each([
    ['an INSERT on 3.5', '3.5', '', (own) => write(PAID, undefined, own), /CACHE TABLE/],
    [
      'CREATE TABLE AS on 3.5',
      '3.5',
      '',
      (own) => write(PAID, 'CREATE TABLE best USING parquet AS', own),
      /CACHE TABLE/,
    ],
    [
      'a WITH that the cache would miss',
      '3.5',
      '',
      (own) => write(`WITH p AS (${PAID}) SELECT * FROM p`, undefined, own),
      /CREATE TABLE/,
    ],
    ['a MERGE on Iceberg', '4.1', ICEBERG, merge, /CACHE TABLE/],
  ])('stores the rows for %s, and can be run as it is', (_, spark, setup, statement, way) => {
    const { recommended, obstacle, script } = named(explained(setup + statement(), on(spark)), 's').whatIf;
    expect([recommended, obstacle, script.before]).toEqual([
      false,
      expect.stringMatching(/inlines/),
      expect.stringMatching(way),
    ]);
    expect(script.before).not.toContain('other');
    const session = on(spark);
    expect(session.explain(setup + script.before).filter(({ error }) => error)).toEqual([]);
    expect(explained(statement(script.body), session).scans['spark_catalog.default.purchases'] ?? 0).toBeLessThan(2);
    expect(session.explain(script.after).filter(({ error }) => error)).toEqual([]);
  });

  test('is not given if it would evaluate a cast on every row', () => {
    const sql = `SET spark.sql.ansi.enabled = true; INSERT INTO shopper_spend
      WITH s AS (SELECT shopper_id, state, CAST(state AS INT) AS code, sum(total) AS t FROM purchases GROUP BY 1, 2)
      SELECT code, t FROM s WHERE state < 'a' UNION ALL SELECT shopper_id, t FROM s`;
    const { script, unsafe } = explained(sql, on('3.5')).ctes[0].whatIf;
    expect([script, unsafe]).toEqual([undefined, [expect.stringMatching(/^cast/)]]);
  });
});

describe('the few changes that suffice', () => {
  test('sharing one CTE can end the finding of another', () => {
    const result = explained(`WITH low AS (${TOTALS}),
      s AS (SELECT shopper_id, t FROM low WHERE t > 5 UNION SELECT shopper_id, t FROM low WHERE t < 1) ${READERS}`);
    expect(result.ctes.filter(({ whatIf }) => whatIf?.recommended)).toHaveLength(1);
  });

  test('a later change is judged on top of an earlier one', () => {
    const items = 'SELECT purchase_id AS shopper_id, sum(unit_price) AS t FROM purchase_items GROUP BY 1';
    const result = explained(
      `WITH s AS (${TOTALS}), big AS (${items}) ${READERS} UNION ALL ${READERS.replaceAll('FROM s', 'FROM big')}`,
    );
    const [later, first] = result.ctes.map(({ whatIf }) => whatIf);
    expect(later).toMatchObject({ recommended: true, given: ['big'], scans: { before: first.scans.after } });
  });

  test('a shuffle of every joined row is not worth a scan', () => {
    const { whatIf } =
      explained(`WITH s AS (SELECT purchase_id, state, town FROM purchases JOIN outlets USING (outlet_id))
      SELECT town, count(*) FROM s GROUP BY 1 UNION ALL SELECT state, max(purchase_id) FROM s GROUP BY 1`).ctes[0];
    expect(whatIf).toMatchObject({ recommended: false, computed: 1 });
    expect(whatIf.workaround).toBeUndefined();
  });
});
