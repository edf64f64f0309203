import { explain, failure } from './support.js';

const OUTER_REFERENCE = 'UNSUPPORTED_FEATURE.MATERIALIZED_CTE_WITH_OUTER_REFERENCE';
const inExists = (query) => `SELECT * FROM buyers b WHERE EXISTS (${query})`;
const OWN = 'own AS (SELECT id FROM orders WHERE buyer = b.id)';

test.each([
  ['directly', 'WITH m AS MATERIALIZED (SELECT id FROM orders WHERE buyer = b.id) SELECT 1 FROM m'],
  ['through a sibling', `WITH ${OWN}, m AS MATERIALIZED (SELECT id FROM own) SELECT 1 FROM m`],
  ['in a subquery', `WITH ${OWN}, m AS MATERIALIZED (SELECT (SELECT max(id) FROM own)) SELECT 1 FROM m`],
  ['through an inner CTE', `WITH m AS MATERIALIZED (WITH ${OWN} SELECT id FROM own) SELECT 1 FROM m`],
  [
    'through an enclosing WITH',
    `WITH ${OWN} SELECT (WITH m AS MATERIALIZED (SELECT id FROM own) SELECT max(id) FROM m)`,
  ],
])('a MATERIALIZED CTE cannot read the outer query %s', (_how, query) => {
  expect(failure(inExists(query))).toMatchObject({ condition: OUTER_REFERENCE, at: 'b.id' });
});

test('a MATERIALIZED CTE may hold a correlated CTE of its own', () => {
  const sql = `WITH m AS MATERIALIZED (${inExists(`WITH ${OWN} SELECT 1 FROM own`)}) SELECT * FROM m`;
  expect(explain(sql).ctes.map(({ name, decision }) => [name, decision])).toEqual([
    ['m', 'materialized'],
    ['own', 'inlined'],
  ]);
});

test('a multi-insert substitutes its CTEs, whatever their option', () => {
  const sql = `WITH m AS MATERIALIZED (SELECT * FROM changes) FROM m
    INSERT INTO buyers SELECT id, name, region INSERT INTO changes SELECT *`;
  expect(explain(sql).ctes).toMatchObject([{ name: 'm', decision: 'inlined', reason: 'multi-insert', copies: 2 }]);
});

describe('sixty CTEs that each read the last one twice', () => {
  const steps = Array.from(
    { length: 60 },
    (_, i) => `c${i + 1} AS (SELECT * FROM c${i} UNION ALL SELECT * FROM c${i})`,
  );
  const chain = (first) => `WITH c0 AS (${first}), ${steps.join(', ')}`;

  test('are checked without being expanded', () => {
    const query = `${chain('SELECT id FROM orders WHERE buyer = b.id')} SELECT 1 FROM orders LEFT JOIN c60 USING (id)`;
    expect(failure(inExists(query)).condition).toMatch(/ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED$/);
  });

  test('hit a limit where they must be substituted', () => {
    const sql = `SET spark.sql.legacy.ctePrecedencePolicy=LEGACY; ${chain('SELECT 1')} SELECT * FROM c60`;
    expect(failure(sql).condition).toBe('LIMIT_EXCEEDED.PLAN_SIZE');
  });
});
