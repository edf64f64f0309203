import { Session } from '../../src/session/index.js';
import { explained, shop } from '../support/shop.js';

const GiB = 2 ** 30;
const of = (rule, sql, session) => explained(sql, session).findings.filter((finding) => finding.rule === rule);
const guessing = () => Session.builder().infer().build();
const on = (version) => shop(Session.builder().spark(version));

describe('nested-loop-join', () => {
  const loops = (sql, session) => of('nested-loop-join', sql, session);
  const EITHER = 'p.shopper_id = s.shopper_id OR p.shopper_id = s.invited_by';

  test.each([
    ['p.purchase_id = 7', 0],
    ["p.state = '{outlet_id}'", 0],
    ['p.purchase_id IN (7, 8)', 0],
    ["(p.state = '{outlet_id}' OR p.state = '{outlet_name_strip}')", 0],
    ["(p.purchase_id = 7 OR p.state = 'paid')", 1],
    ["p.state = 'paid'", 1],
    ["p.run_id = '{run_id}' AND s.run_id = '{run_id}'", 1],
  ])('with no sizes, a lookup of one identifier is taken to be small: %s', (filter, count) => {
    const sql = `SELECT p.total FROM purchases p JOIN shoppers s ON ${EITHER} WHERE ${filter}`;
    expect(loops(sql, guessing())).toHaveLength(count);
  });

  test('stands at its own join, also inside a view, with the size of both sides', () => {
    const sql = `CREATE TEMP VIEW v AS SELECT p.total FROM purchases p
      JOIN outlets o USING (outlet_id)
      JOIN shoppers s ON ${EITHER};
      SELECT sum(total) FROM v`;
    expect(loops(sql)).toEqual([expect.objectContaining({ line: 3, bytes: 43 * GiB + 65536 })]);
    expect(loops(sql)[0]).not.toHaveProperty('cte');
  });

  test('the copies of one join are one finding', () => {
    const sql = `WITH j AS (SELECT total, tier FROM purchases p JOIN shoppers s ON ${EITHER})
      SELECT total FROM j WHERE tier = 'a' UNION ALL SELECT total FROM j WHERE total > 5`;
    expect(loops(sql).map(({ bytes }) => bytes)).toEqual([86 * GiB]);
  });

  test.each([
    [
      `JOIN shoppers s ON p.shopper_id = s.shopper_id -- the buyer\n OR p.shopper_id = s.invited_by`,
      /under an OR/,
      '`p.shopper_id = s.shopper_id`, then `(p.shopper_id = s.invited_by) AND (p.shopper_id = s.shopper_id) IS NOT TRUE`',
    ],
    [`LEFT JOIN shoppers s ON ${EITHER}`, /under an OR/, 'Add the unmatched rows'],
    [`WHERE EXISTS (SELECT 1 FROM shoppers s WHERE ${EITHER})`, /under an OR/, 'an EXISTS for each branch and OR'],
    [
      `WHERE NOT EXISTS (SELECT 1 FROM shoppers s WHERE ${EITHER})`,
      /under an OR/,
      'NOT EXISTS for each branch and AND',
    ],
    ['WHERE (purchase_id, shopper_id) NOT IN (SELECT purchase_id, shopper_id FROM refunds)', /NOT IN/, 'NOT EXISTS'],
    ['JOIN refunds r ON r.refunded_on BETWEEN p.placed_on AND p.placed_on + 7', /a range/, 'Add an equality'],
    ['JOIN clicks c ON array_contains(map_keys(c.extras), p.voucher)', /array_contains/, 'Explode'],
    ['JOIN shoppers s ON s.email LIKE p.voucher', /no equality/, 'Add one'],
    [', shoppers s', /no condition/, 'CROSS JOIN'],
    ['JOIN shoppers s ON s.shopper_id = s.invited_by', /no condition/, 'Add the equality'],
    ['CROSS JOIN refunds r WHERE r.refunded_on > p.placed_on', /a range/, 'Add an equality'],
    ['CROSS JOIN shoppers s', /no condition/, 'filter or aggregate'],
  ])('%s', (rest, message, remedy) => {
    expect(loops(`SELECT * FROM purchases p ${rest}`)).toMatchObject([
      { message: expect.stringMatching(message), remedy: expect.stringContaining(remedy) },
    ]);
  });

  test('a MERGE is told to match on a key, and its stored source counts', () => {
    const sql = `CREATE TABLE t (a BIGINT, b BIGINT) USING delta;
      MERGE INTO t USING refunds r ON t.a = r.refund_id OR t.b = r.refund_id WHEN MATCHED THEN DELETE`;
    expect(loops(sql)).toMatchObject([
      { message: expect.stringContaining('from refunds'), remedy: expect.stringContaining('In USING') },
    ]);
  });

  test('a hint is named', () => {
    const sql = 'SELECT /*+ SHUFFLE_REPLICATE_NL(s) */ * FROM purchases JOIN shoppers s USING (shopper_id)';
    expect(loops(sql)).toMatchObject([{ remedy: 'Remove the hint' }]);
  });

  test('on 3.5, an OR that only matches nulls is written <=>', () => {
    const sql = `SELECT * FROM purchases p JOIN shoppers s
      ON p.voucher = s.email OR (p.voucher IS NULL AND s.email IS NULL)`;
    expect(loops(sql, on('3.5'))[0].remedy).toContain('`p.voucher <=> s.email`');
  });

  test.each([
    '(SELECT max(x) AS x FROM u)',
    '(SELECT x FROM u ORDER BY x LIMIT 10)',
    '(VALUES 1, 2 AS w(x))',
    '(SELECT explode(sequence(min(x), max(x))) AS x FROM u)',
    '(SELECT id AS x FROM range(365))',
    '(SELECT year(day) AS x FROM u GROUP BY 1)',
  ])('%s is small, whatever the size of its table', (side) => {
    const join = (right) => loops(`SELECT * FROM t JOIN ${right} b ON t.x < b.x`, guessing());
    expect([join(side).length, join('u').length]).toEqual([0, 1]);
  });

  test.each([
    'FROM t CROSS JOIN u',
    'FROM t JOIN u ON 1 = 1',
    'FROM t CROSS JOIN u ON t.a = 1',
    'FROM (SELECT t.a, u.b FROM t CROSS JOIN u) WHERE a <> b',
    `FROM t JOIN u ON \${cond}`,
    `FROM t JOIN u ON t.a < u.b \${more}`,
    `FROM t JOIN u ON t.a = \${key}`,
    `FROM t, u WHERE \${cond}`,
    'FROM t, u, w WHERE a = b AND b = a',
    "FROM t LEFT JOIN u ON info['k'] = u.code",
    'FROM t, u WHERE u.id = 1 AND (t.a > 1 OR u.b > 1)',
    'FROM t WHERE (a, b) NOT IN (SELECT c, d FROM u)',
  ])('what is meant, left open or guessed is none: %s', (from) => {
    expect(loops(`SELECT 1 ${from}`, guessing())).toEqual([]);
  });
});

describe('large-broadcast', () => {
  const hinted = (side) =>
    of('large-broadcast', `SELECT /*+ BROADCAST(b) */ * FROM clicks JOIN ${side} b USING (shopper_id)`);

  test('a hint on a large table', () => {
    expect(hinted('refunds')).toMatchObject([
      { bytes: 2 * GiB, message: expect.stringMatching(/hint.*refunds \(2 GiB\)/) },
    ]);
  });

  test.each([
    'shopper_spend',
    "(SELECT * FROM refunds WHERE cause = 'late')",
    '(SELECT DISTINCT shopper_id FROM refunds)',
    "(SELECT * FROM clicks WHERE click_day = DATE'2025-01-01')",
  ])('%s is not known to be large', (side) => {
    expect(hinted(side)).toEqual([]);
  });

  test('NOT IN broadcasts whatever the size, and stands at its subquery', () => {
    const sql = 'SELECT * FROM shoppers\nWHERE shopper_id NOT IN (SELECT shopper_id FROM purchases)';
    expect(of('large-broadcast', sql)).toMatchObject([{ line: 2, remedy: expect.stringContaining('NOT EXISTS') }]);
  });

  test('a high threshold is named', () => {
    const sql = 'SET spark.sql.autoBroadcastJoinThreshold=4g; SELECT * FROM clicks JOIN refunds USING (shopper_id)';
    expect(of('large-broadcast', sql)[0].message).toContain('autoBroadcastJoinThreshold');
  });
});

describe('single-partition', () => {
  const single = (sql, session) => of('single-partition', sql, session);

  test('stands at the call, once for the windows that share the partition', () => {
    const sql = `SELECT rank() OVER (PARTITION BY state ORDER BY total),
      sum(total) OVER (),
      row_number() OVER (ORDER BY total) FROM purchases`;
    expect(single(sql)).toMatchObject([
      { line: 2, bytes: 40 * GiB, remedy: expect.stringContaining('sum(total) over') },
    ]);
  });

  test.each(['3.5', '4.1'])('a constant key on %s', (version) => {
    const sql = 'SELECT lag(total) OVER (PARTITION BY 1 ORDER BY placed_at) FROM purchases';
    expect(single(sql, on(version))[0].message).toContain('partitioned by a constant');
  });

  test('a table argument', () => {
    const sql = `CREATE FUNCTION f() RETURNS TABLE(n INT) LANGUAGE PYTHON AS $$x$$;
      SELECT * FROM f(TABLE(purchases) WITH SINGLE PARTITION)`;
    expect(single(sql)).toMatchObject([{ line: 2, message: expect.stringContaining('table argument') }]);
  });

  test.each([
    ['shopper_id', 1],
    ['placed_at', 1],
    ['placed_on, state', 0],
    ["date_trunc('month', placed_at)", 0],
    ['CASE WHEN shopper_id > 5 THEN 1 ELSE 0 END', 0],
    ['o.outlet_id, town', 0],
    ['o.outlet_id, placed_on', 1],
  ])('over a grouping by %s', (keys, count) => {
    const from = 'purchases p JOIN outlets o ON p.outlet_id = o.outlet_id';
    expect(single(`SELECT rank() OVER (ORDER BY sum(total)) FROM ${from} GROUP BY ${keys}`)).toHaveLength(count);
  });

  test.each([
    'SELECT row_number() OVER (ORDER BY title) FROM articles',
    'SELECT * FROM (SELECT *, rank() OVER (ORDER BY total) AS n FROM purchases) WHERE n <= 10',
    'SELECT sum(total) FROM purchases',
  ])('none in %s', (sql) => {
    expect(single(sql)).toEqual([]);
  });
});

describe('repeated-call', () => {
  const UDF = 'CREATE FUNCTION f(s STRING) RETURNS STRING LANGUAGE PYTHON AS $$x$$;';
  const JSON_CALL = "from_json(action, 'a INT, b INT')";
  const calls = (sql) => of('repeated-call', `${UDF} ${sql}`);
  const runs = (sql) => calls(sql).map(({ message }) => Number(/up to (\d+)/.exec(message)[1]));

  // Each count is that of Spark 4.1.2, with a counting UDF as the argument.
  test.each([
    [JSON_CALL, 'j.*', 'true', []],
    [JSON_CALL, 'j', 'j.a = 1', [2]],
    [JSON_CALL, 'j.*', 'j.a = 1 AND j.b = 2', [3]],
    [JSON_CALL, 'click_id', 'j.a > 0 AND j.a < 5', []],
    ['parse_json(action)', 'click_id', "variant_get(j, '$.a', 'int') = 1 AND variant_get(j, '$.b', 'int') = 2", [2]],
    ["get_json_object(action, '$.a')", 'click_id', "j > '0' AND j < '5'", [2]],
  ])('%s, selected as %s where %s', (call, items, condition, expected) => {
    expect(runs(`SELECT ${items} FROM (SELECT click_id, ${call} AS j FROM clicks) WHERE ${condition}`)).toEqual(
      expected,
    );
  });

  test('from 4.2, a filter computes equal calls once', () => {
    const sql =
      "SELECT 1 FROM clicks WHERE get_json_object(action, '$.a') > '0' AND get_json_object(action, '$.a') < '5'";
    expect(['4.1', '4.2'].map((version) => of('repeated-call', sql, on(version)).length)).toEqual([1, 0]);
  });

  test('a UDF stands at its call, and its remedy ends the finding', () => {
    const [finding] = calls("WITH s AS (SELECT\n f(action) AS x FROM clicks) SELECT x FROM s WHERE x > 'a'");
    expect(finding).toMatchObject({ line: 2, bytes: 500 * GiB });
    const [, view] = /`(.*?)`/.exec(finding.remedy);
    const mended = explained(
      `${UDF} WITH s AS (SELECT computed AS x FROM clicks ${view}) SELECT x FROM s WHERE x > 'a'`,
    );
    expect([mended.findings, mended.explain.match(/BatchEvalPython/g).length]).toEqual([[], 1]);
  });

  test.each([
    "SELECT x FROM (SELECT upper(action) AS x FROM clicks) WHERE x > 'a'",
    "SELECT x FROM (SELECT f(title) AS x FROM articles) WHERE x > 'a'",
    "SELECT click_id FROM clicks WHERE f(action) > 'a'",
    "SELECT f(visit_id) FROM clicks WHERE f(action) > 'a'",
  ])('none in %s', (sql) => {
    expect(calls(sql)).toEqual([]);
  });
});
