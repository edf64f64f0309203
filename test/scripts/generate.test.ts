import { Random } from '../../scripts/generate/random.js';
import { maySharePruning } from '../../scripts/generate/shared-pruning.js';
import { statement } from '../../scripts/generate/statement.js';

const queries = (seed) => Array.from({ length: 300 }, (_, number) => statement(new Random(`${seed}-${number}`)));

test('the same seed gives the same queries, and another seed others', () => {
  const [first, other] = [queries(1), new Set(queries(2))];
  expect(queries(1)).toEqual(first);
  expect(first.filter((query) => other.has(query)).length).toBeLessThan(5);
});

test.each(['NOT MATERIALIZED', 'RECURSIVE', 'FULL JOIN', 'EXISTS', 'HAVING', ' OVER ', 'INTERSECT', 'LATERAL', '/*+'])(
  'generated queries use %s',
  (words) => expect(queries(1).some((query) => query.includes(words))).toBe(true),
);

test.each([
  ['MATERIALIZED ', 'trips t1 JOIN calendar t2 USING (day)', 'cte1 t3, cte1 t4', true],
  ['MATERIALIZED ', 'trips t1 JOIN calendar t2 USING (day)', 'cte1 t3', false],
  ['MATERIALIZED ', 'trips t1', 'cte1 t3, cte1 t4', false],
  ['MATERIALIZED ', 'zones t1 JOIN riders t2 USING (zone_id)', 'cte1 t3, cte1 t4', false],
  ['', 'trips t1 JOIN calendar t2 USING (day)', 'cte1 t3, cte1 t4', false],
])('a %sCTE over %s, read as %s, may share pruning: %s', (option, from, readers, expected) => {
  const sql = `SELECT * FROM ${from}`;
  const script = `WITH cte1 AS ${option}(${sql}) SELECT * FROM ${readers}`;
  expect(maySharePruning([{ name: 'cte1', sql, option }], script)).toBe(expected);
});
