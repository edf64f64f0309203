import { Random } from '../../scripts/generate/random.js';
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
