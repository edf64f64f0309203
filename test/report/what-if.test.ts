import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Session } from '../../src/session/index.js';
import { explained } from '../support/shop.js';

const read = (path) => readFileSync(path, 'utf8');
const recorded = (name) => explained(read(`test/suites/cte/${name}.sql`));

/** The SQL as a user would edit it to follow a what-if. */
function edited(sql, { name, line }, option) {
  const lines = sql.split('\n');
  const head = new RegExp(
    `(\`?\\b${name}\\b\`?\\s*(?:\\([\\w\\s,]*\\)\\s*)?(?:MAX RECURSION LEVEL \\d+\\s+)?(?:AS\\s+)?)(?:(?:NOT )?MATERIALIZED\\s*)?(?=\\()`,
    'i',
  );
  const rest = lines
    .slice(line - 1)
    .join('\n')
    .replace(head, option === 'none' ? '$1' : '$1 MATERIALIZED ');
  return [...lines.slice(0, line - 1), rest].join('\n');
}

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

describe.each(['cte', 'pipelines', 'reports'])('each what-if in %s keeps its promise', (suite) => {
  const folder = `test/suites/${suite}`;
  const base = Session.builder().build();
  if (existsSync(`${folder}/schema.sql`)) base.loadSchema(read(`${folder}/schema.sql`));
  const promises = readdirSync(folder)
    .filter((file) => file.endsWith('.sql') && file !== 'schema.sql')
    .flatMap((file) => {
      const sql = read(`${folder}/${file}`);
      const { ctes = [] } = base.fork().explain(sql).at(-1);
      return ctes.flatMap((cte, index) => (cte.whatIf?.scans ? [[file, cte.name, { sql, ctes, cte, index }]] : []));
    });

  test.each(promises)('%s: %s', (_file, _name, { sql, ctes, cte, index }) => {
    const { option, computed, reads, scans, shuffles } = cte.whatIf;
    const given = ctes.filter(({ name }) => cte.whatIf.given?.includes(name));
    const changed = [...given, cte].reduce((text, each) => edited(text, each, option), sql);
    expect(changed).not.toBe(sql);
    const result = explained(changed, base.fork(), { whatIf: false });
    expect(result.ctes[index]).toMatchObject({ name: cte.name, computed, reads });
    expect(count(result.explain, /- FileScan |^FileScan /gm)).toBe(scans.after);
    expect(count(result.explain, /- Exchange |^Exchange /gm)).toBe(shuffles.after);
  });
});

test.each([
  ['mat-blocks-dynamic-pruning', 'dynamic partition pruning of clicks'],
  ['mat-pruning-struct-field', 'struct pruning of shoppers (home.postcode)'],
  ['mat-order-by-lost', 'the ordering of the result'],
  ['recursive-materialized-limit', 'the LIMIT that ends the recursion'],
])('%s: dropping the option gains what it had cost', (name, gain) => {
  expect(recorded(name).ctes[0].whatIf).toMatchObject({ option: 'none', gains: [gain], recommended: true });
});

test('MATERIALIZED is recommended for a recomputed aggregate', () => {
  expect(recorded('reuse-fails-inferred-not-null').ctes[0].whatIf).toMatchObject({
    option: 'MATERIALIZED',
    computed: 1,
    scans: { before: 2, after: 1 },
    recommended: true,
  });
});

test('the way round on Spark 4.1 is a condition that looks random', () => {
  for (const name of ['reuse-fails-inferred-not-null', 'notmat-rand-twice'])
    expect(recorded(name).ctes[0].whatIf.workaround).toContain('WHERE true OR rand(0) < 0');
});

test('it is not recommended where every scan would lose its pruning', () => {
  const { ctes } = explained(`WITH daily AS (SELECT click_day, count(*) AS n FROM clicks GROUP BY click_day)
    SELECT n FROM daily JOIN trading_days ON click_day = cal_day WHERE fiscal_quarter = 'Q1' UNION ALL
    SELECT n FROM daily JOIN trading_days ON click_day = cal_day WHERE fiscal_quarter = 'Q2'`);
  expect(ctes[0].whatIf).toMatchObject({
    computed: 1,
    costs: ['it loses dynamic partition pruning of clicks'],
    recommended: false,
  });
});

test('it is not offered for a CTE that reads an outer query', () => {
  const { ctes } = explained(`SELECT * FROM shoppers s, LATERAL (
    WITH own AS (SELECT purchase_id, sum(total) AS t FROM purchases p WHERE p.shopper_id = s.shopper_id GROUP BY 1)
    SELECT t FROM own WHERE purchase_id > 5 UNION ALL SELECT t FROM own)`);
  expect(ctes[0].whatIf).toMatchObject({
    recommended: false,
    message: expect.stringContaining('outer query'),
  });
});

test('correlation within the CTE itself is no obstacle', () => {
  const { ctes } = explained(`WITH m AS (
      SELECT cause, count(*) AS n FROM refunds r
      WHERE EXISTS (WITH own AS (SELECT 1 FROM purchases p WHERE p.purchase_id = r.purchase_id) SELECT * FROM own) GROUP BY cause)
    SELECT n FROM m WHERE cause = 'a' UNION ALL SELECT n FROM m WHERE cause = 'b'`);
  expect(ctes.find(({ name }) => name === 'm').whatIf).toMatchObject({ computed: 1, recommended: true });
});

test('among many CTEs only the costliest are planned again, and the report says so', () => {
  const numbers = Array.from({ length: 40 }, (_, index) => index);
  const ctes = numbers.map(
    (n) =>
      `c${n} AS (SELECT shopper_id AS k, count(*) + ${n} AS n FROM ${n === 33 ? 'purchases WHERE outlet_id > 0' : 'purchases'} GROUP BY 1)`,
  );
  const readers = numbers.flatMap((n) => [
    `SELECT n FROM c${n} WHERE k = ${n}`,
    `SELECT n FROM c${n} WHERE k = -${n + 1}`,
  ]);
  const result = explained(`WITH ${ctes.join(', ')} ${readers.join(' UNION ALL ')}`);
  const tried = result.ctes.filter((cte) => cte.whatIf?.scans).map((cte) => cte.name);
  expect(tried).toContain('c33');
  expect(result.assumptions).toEqual([
    { message: `What-ifs were planned for the ${tried.length} costliest of 40 CTEs only.` },
  ]);
});
