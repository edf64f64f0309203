import { readFileSync } from 'node:fs';
import { Chalk } from 'chalk';
import { doublingChain } from '../../scripts/bench/large-inputs.js';
import { markedPlan } from '../../src/formats/plan-margin.js';
import { reportSections } from '../../src/formats/report-text.js';
import { explained, shop } from '../support/shop.js';

const recorded = (name) => explained(readFileSync(`test/suites/cte/${name}.sql`, 'utf8'));
const cteOf = (result, name) => result.ctes.find((cte) => cte.name === name);
const plain = new Chalk({ level: 0 });
const text = (result) => reportSections(result, plain).join('\n');

describe('counts', () => {
  test.each([
    ['reuse-shuffle-self-join', 'monthly', { references: 2, copies: 2, computed: 1, reads: 1 }],
    ['mat-three-references', 'sold', { decision: 'materialized', references: 3, computed: 1, reads: 1 }],
    ['inline-doubling-ladder', 'rung0', { references: 2, copies: 8, computed: 8, reads: 8 }],
    ['mat-doubling-ladder', 'rung0', { copies: 8, computed: 1 }],
    ['inline-unreferenced', 'forgotten', { decision: 'unused', references: 0, computed: 0, reads: 0 }],
    ['reuse-merged-scalar-subqueries', 'paid', { references: 3, computed: 1 }],
    ['reuse-across-twin-ctes', 'yours', { computed: 1, reads: 1 }],
    ['recursive-step-reads-materialized', 'edges', { perStep: true }],
  ])('%s: %s', (name, cte, counts) => {
    expect(cteOf(recorded(name), cte)).toMatchObject(counts);
  });

  test('a partly shared CTE says which operators repeat', () => {
    expect(cteOf(recorded('reuse-partial-inner-broadcast'), 'located')).toMatchObject({
      tables: { 'spark_catalog.default.purchases': 2, 'spark_catalog.default.outlets': 1 },
      repeated: [
        { operator: 'scan of purchases', runs: 2 },
        { operator: 'join', runs: 2 },
      ],
    });
  });

  test('with adaptive execution on, they come from the static plan', () => {
    const sql = readFileSync('test/suites/cte/reuse-shuffle-self-join.sql', 'utf8');
    const result = explained(`SET spark.sql.adaptive.enabled=true; ${sql}`);
    expect(result.explain).not.toContain('ReusedExchange');
    expect(result.ctes[0].computed).toBe(1);
    expect(result.assumptions).toEqual([{ message: expect.stringContaining('adaptive execution off') }]);
  });

  test('a plan too large to make still has decisions and exact copies', () => {
    const result = shop().explain(doublingChain(60)).at(-1);
    expect(result.error.condition).toBe('LIMIT_EXCEEDED.PLAN_SIZE');
    expect(result.ctes[0]).toMatchObject({ name: 'c0', decision: 'inlined', references: 2, copies: `${2n ** 60n}` });
    expect(result.ctes[50].copies).toBe(1024);
  });
});

describe('causes', () => {
  test.each([
    ['reuse-fails-different-columns', 'different-columns', /line 3 needs sum\(units\).*line 5 needs avg\(rebate\)/],
    ['reuse-fails-different-filters', 'different-filters', /= 2025.*= 2024/],
    ['reuse-fails-different-join-keys', 'different-partitioning', /by invited_by.*by shopper_id/],
    ['reuse-fails-dynamic-pruning', 'dynamic-pruning', /line 3 gets dynamic pruning on click_day/],
    ['reuse-fails-inferred-not-null', 'inferred-not-null', /the join at line 4 adds isnotnull\(refunded_on\)/],
    ['inline-two-references-no-exchange', 'no-exchange', /lines 3 and 5/],
    ['conf-reuse-off-materialized', 'reuse-disabled', /spark.sql.exchange.reuse/],
  ])('%s', (name, kind, message) => {
    expect(recorded(name).ctes[0].causes).toMatchObject([{ kind, message: expect.stringMatching(message) }]);
  });

  test('an IS NOT NULL that a reader wrote is a filter, not an inference', () => {
    const result = explained(`WITH c AS (SELECT cause, count(*) AS n FROM refunds GROUP BY cause)
      SELECT * FROM c WHERE cause IS NOT NULL UNION ALL SELECT * FROM c`);
    expect(result.ctes[0].causes.map(({ kind }) => kind)).toEqual(['different-filters']);
  });
});

describe('wording of causes', () => {
  test('a key that one copy has renamed is the same key', () => {
    const result =
      explained(`WITH c AS (SELECT shopper_id AS k, cause, rank() OVER (PARTITION BY shopper_id ORDER BY refund_id) AS n FROM refunds)
      SELECT a.k, b.n FROM c a JOIN c b ON a.k = b.k`);
    expect(result.ctes[0].causes.map(({ kind }) => kind)).not.toContain('different-partitioning');
  });

  test('a filter is quoted as its reader wrote it', () => {
    const result = explained(`CREATE FUNCTION tidy(s STRING) RETURNS STRING LANGUAGE PYTHON;
      WITH c AS (SELECT refund_id, tidy(cause) AS g FROM refunds)
      SELECT refund_id FROM c WHERE g = 'a' UNION ALL SELECT refund_id FROM c WHERE g = 'b'`);
    expect(result.ctes[0].causes[0].message).toContain("g = 'a'");
  });

  const SPEND = 'WITH c AS (SELECT shopper_id, state, sum(total) AS amount FROM purchases GROUP BY ALL)';
  const causesIn = (sql, name = 'c') => cteOf(explained(sql), name).causes;

  test('the lines that differ are shown, and readers on one line go by their aliases', () => {
    expect(
      causesIn(`${SPEND} SELECT * FROM c paid JOIN c AS lost USING (shopper_id)
        WHERE paid.state = 'paid'
          AND lost.state = 'lost'`),
    ).toMatchObject([
      {
        message:
          "the copy for paid is filtered by paid.state = 'paid'; the copy for lost is filtered by lost.state = 'lost'",
        excerpts: [
          { line: 2, text: "WHERE paid.state = 'paid'" },
          { line: 3, text: "AND lost.state = 'lost'" },
        ],
      },
    ]);
  });

  test('a long condition is named by its line', () => {
    const long = `instr('${'a'.repeat(200)}', state) > 1`;
    const [cause] = causesIn(`${SPEND} SELECT * FROM c\nWHERE ${long}\nUNION ALL SELECT * FROM c`);
    expect(cause.message).toBe('only the copy for line 1 is filtered by the condition at line 2');
    expect(cause.excerpts[1].text).toMatch(/^WHERE instr.{89}\.\.\.$/);
  });

  test('one isnotnull from two joins is one cause', () => {
    const causes = causesIn(`${SPEND} SELECT amount FROM c UNION ALL
      SELECT amount FROM c JOIN shoppers USING (shopper_id) UNION ALL
      SELECT 1 FROM c JOIN refunds USING (shopper_id)`);
    expect(causes.filter(({ kind }) => kind === 'inferred-not-null').map(({ message }) => message)).toEqual([
      'the joins at lines 2 and 3 add isnotnull(shopper_id) to only the copies for lines 2 and 3',
    ]);
  });

  test('each CTE of a chain is explained by its own readers', () => {
    const sql = `${SPEND}, d AS (
      SELECT * FROM c WHERE state = 'a' UNION ALL
      SELECT * FROM c WHERE state = 'b')
      SELECT * FROM d WHERE shopper_id = 1 UNION ALL
      SELECT * FROM d WHERE shopper_id = 2`;
    expect(causesIn(sql)).toMatchObject([{ lines: [2, 3], message: expect.not.stringContaining('shopper_id') }]);
    expect(causesIn(sql, 'd')).toMatchObject([{ lines: [4, 5], message: expect.not.stringContaining('state') }]);
  });

  test('a subquery in the keys of a shuffle is never shared', () => {
    expect(causesIn(`${SPEND} SELECT * FROM c DISTRIBUTE BY amount + (SELECT max(amount) FROM c)`)).toMatchObject([
      { kind: 'subquery-in-keys' },
    ]);
  });
});

describe('findings', () => {
  const isAboutPlan = ({ rule }) => rule !== 'needs-newer-spark';
  const rulesOf = (sql) =>
    explained(sql)
      .findings.filter(isAboutPlan)
      .map(({ cte, rule }) => `${cte} ${rule}`);

  test.each([
    'SELECT * FROM purchases WHERE purchase_id IN (SELECT purchase_id FROM refunds)',
    'SELECT *, (SELECT max(paid_back) FROM refunds r WHERE r.purchase_id = p.purchase_id) AS back FROM purchases p',
  ])('the join that a subquery becomes belongs to its CTE: %s', (body) => {
    const sql = `WITH c AS (${body}) SELECT * FROM c WHERE state = 'a' UNION ALL SELECT * FROM c WHERE state = 'b'`;
    expect(explained(sql).findings).toMatchObject([{ rule: 'recomputed', message: 'its join runs 2 times' }]);
  });

  test('a materialized CTE that scans a table twice within one copy is still shared', () => {
    expect(
      rulesOf(`WITH c AS MATERIALIZED (SELECT shopper_id, s FROM purchases p,
        LATERAL (SELECT sum(units) AS s FROM purchase_items i WHERE i.purchase_id = p.purchase_id))
      SELECT * FROM c UNION ALL SELECT * FROM c`),
    ).toEqual([]);
  });

  test.each([
    [
      'MATERIALIZED (SELECT * FROM refunds) SELECT * FROM c WHERE rand(1) < 0.5 UNION ALL SELECT * FROM c WHERE rand(1) >= 0.5',
      ['c filter-applied-twice'],
    ],
    ['NOT MATERIALIZED (SELECT rand(1) AS r FROM refunds) SELECT r FROM c UNION ALL SELECT rand(1) FROM c', []],
    [
      'NOT MATERIALIZED (SELECT monotonically_increasing_id() AS k FROM refunds) SELECT monotonically_increasing_id() FROM c a JOIN c b ON a.k = b.k + 1',
      ['c inconsistent-rows'],
    ],
    [
      'NOT MATERIALIZED (SELECT uniform(0, 9) AS r FROM refunds) SELECT r FROM c UNION ALL SELECT -r FROM c',
      ['c inconsistent-rows'],
    ],
    [
      '(SELECT * FROM refunds WHERE EXISTS (SELECT 1 FROM outlets LIMIT 1)) (SELECT refund_id FROM c LIMIT 1) UNION ALL (SELECT shopper_id FROM c LIMIT 2)',
      [],
    ],
  ])('what is random is told from its look-alikes: WITH c AS %s', (sql, rules) => {
    expect(rulesOf(`WITH c AS ${sql}`)).toEqual(rules);
  });

  test('a random filter is blamed only on the CTE that it entered', () => {
    expect(
      rulesOf(`WITH i AS MATERIALIZED (SELECT paid_back FROM refunds),
        c AS MATERIALIZED (SELECT paid_back FROM i ORDER BY 1 LIMIT 9)
      SELECT * FROM c WHERE rand(1) < 0.5`),
    ).toEqual(['c filter-applied-twice']);
  });

  test('Spark mixes up the columns of chained materialized CTEs', () => {
    expect(
      rulesOf(`WITH a AS MATERIALIZED (SELECT paid_back, refund_id, shopper_id, refunded_on FROM refunds WHERE cause = 'x'),
        b AS MATERIALIZED (SELECT refunded_on, paid_back, shopper_id FROM a WHERE refunded_on IS NOT NULL)
      SELECT paid_back, count(*) FROM b WHERE shopper_id = 3 GROUP BY paid_back`),
    ).toEqual(['a spark-fails']);
  });

  test.each([
    ['reuse-fails-different-columns', ['recomputed']],
    ['inline-python-udf-twice', ['recomputed']],
    ['inline-two-references-no-exchange', []],
    ['reuse-shuffle-self-join', []],
    ['hint-coalesce-defeats-materialized', ['materialized-not-shared']],
    ['mat-expanded-distinct-not-reused', ['materialized-not-shared', 'recomputed']],
    ['conf-reuse-off-materialized', ['materialized-not-shared', 'recomputed']],
    ['notmat-rand-twice', ['inconsistent-rows']],
    ['nondet-rand-twice', []],
    ['view-materialized-uuid-used-twice', ['inconsistent-rows']],
    ['insert-multi-ignores-materialized', ['inconsistent-rows', 'option-ignored']],
    ['inline-limit-used-twice', []],
    ['mat-pushdown-repeats-rand-filter', ['filter-applied-twice']],
    ['mat-pushdown-single-filter', []],
    ['inline-unreferenced', ['unused']],
  ])('%s', (name, rules) => {
    expect(
      recorded(name)
        .findings.filter(isAboutPlan)
        .map(({ rule }) => rule),
    ).toEqual(rules);
  });

  test('an unordered LIMIT that is applied for each reader', () => {
    const sql = (option) => `WITH few AS ${option} (SELECT refund_id, cause FROM refunds LIMIT 10)
      SELECT refund_id FROM few UNION ALL SELECT length(cause) FROM few`;
    expect(explained(sql('')).findings).toMatchObject([{ rule: 'inconsistent-rows', cte: 'few', line: 1 }]);
    expect(rulesOf(sql('MATERIALIZED'))).toEqual([]);
  });

  const festive = (option) => `WITH festive AS ${option} (
      SELECT c.shopper_id, c.article_id FROM clicks c JOIN trading_days d ON c.click_day = d.cal_day WHERE d.fiscal_quarter = 'Q4')
    SELECT shopper_id FROM festive UNION ALL SELECT article_id FROM festive`;

  test('Spark fails on a shared CTE that holds dynamic pruning', () => {
    expect(explained(festive('MATERIALIZED')).findings.map(({ rule }) => rule)).toContain('spark-fails');
  });

  test('the option that leads there is never recommended', () => {
    const { whatIf } = explained(festive('')).ctes[0];
    expect(whatIf).toMatchObject({
      option: 'MATERIALIZED',
      recommended: false,
      message: expect.stringContaining('fails to plan'),
    });
  });
});

describe('text', () => {
  test('the costliest CTE comes first', () => {
    const result = explained(`WITH small AS (SELECT * FROM aisles), big AS (SELECT * FROM clicks)
      SELECT aisle_id FROM small UNION ALL SELECT parent_id FROM small UNION ALL SELECT click_id FROM big UNION ALL SELECT dwell_ms FROM big`);
    expect(text(result)).toMatch(/^== CTEs ==\nbig .*\nsmall /s);
  });

  test('a clean query gets a few lines', () => {
    expect(text(recorded('report-sessions-rollup')).split('\n')).toEqual([
      '== CTEs ==',
      '3 CTEs inlined: 1 reference each, computed once',
      '  gaps (line 2), numbered (line 8), sittings (line 14)',
      '',
      '== Scans ==',
      'clicks 1 (500 GiB)   shoppers 1 (3 GiB)',
      '',
      '== Assumptions ==',
      'A filter may shrink clicks enough for Spark to broadcast it, but its files are not known, so it keeps its size.',
      '',
    ]);
  });

  test('a large statement gets a few entries in full, and lines that fit', () => {
    const names = Array.from({ length: 20 }, (_, index) => `spend_of_outlet_${index}`);
    const result = explained(
      `WITH ${names.map((name, n) => `${name} AS (SELECT state, sum(total) AS amount FROM purchases WHERE outlet_id = ${n} GROUP BY 1)`).join(',\n')}
      ${names.map((name) => `SELECT * FROM ${name} WHERE state > 'a' UNION ALL SELECT * FROM ${name}`).join(' UNION ALL\n')}`,
      shop(),
      { whatIf: false },
    );
    const lines = reportSections(result, plain, 80).join('').split('\n');
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines.filter((line) => line.includes('Not shared'))).toHaveLength(4);
    expect(lines.filter((line) => line.includes('recomputed:'))).toHaveLength(20);
  });

  test('like assumptions are said once', () => {
    const note = (name) => ({ message: `The variable ${name} has no value. Pass --var ${name}=VALUE.` });
    expect(text({ assumptions: ['year', 'month', 'day', 'hour', 'a'].map(note) })).toBe(
      '== Assumptions ==\nThe variable year has no value. Pass --var year=VALUE. Likewise month, day, hour and a.\n',
    );
  });

  test('the margin marks the operators of a CTE, and leaves the plan as it is', () => {
    const result = explained(
      'WITH c AS (SELECT cause, count(*) AS n FROM refunds GROUP BY cause) SELECT max(n) FROM c',
    );
    const [heading, ...lines] = markedPlan(result, plain).trimEnd().split('\n');
    expect([heading, ...lines.map((line) => line.slice(4))].join('\n')).toBe(result.explain.trimEnd());
    expect(lines.map((line) => line.slice(0, 3))).toEqual(['   ', '   ', '   ', 'c |', '  |', '  |', '  |', '  |']);
  });

  test('control characters in a name are spelled out', () => {
    const result = explained('WITH `a\u001b[2Jb` AS (SELECT 1) SELECT * FROM `a\u001b[2Jb`');
    expect(markedPlan(result, plain) + text(result)).not.toContain('\u001b');
    expect(text(result)).toContain('a\\u001b[2Jb');
  });
});
