// Spark 4.1 has no QUALIFY, so each plan is compared with that of the subquery which it abbreviates.
import { explain, failure } from './support.js';

const shape = (sql) => explain(sql).explain.replace(/#\d+L?|\[plan_id=\d+\]/g, '');
const RANK = 'rank() OVER (PARTITION BY buyer ORDER BY total)';

test.each([
  [
    `SELECT id, ${RANK} AS r FROM orders QUALIFY r = 1`,
    `SELECT * FROM (SELECT id, ${RANK} AS r FROM orders) WHERE r = 1`,
  ],
  [
    `SELECT ${RANK} AS r FROM orders QUALIFY r < id ORDER BY r`,
    `SELECT r FROM (SELECT ${RANK} AS r, id FROM orders) WHERE r < id ORDER BY r`,
  ],
  [
    'SELECT buyer, rank() OVER (ORDER BY sum(total)) r FROM orders GROUP BY buyer QUALIFY r < 4',
    'SELECT * FROM (SELECT buyer, rank() OVER (ORDER BY sum(total)) r FROM orders GROUP BY buyer) WHERE r < 4',
  ],
])('%s', (short, long) => {
  expect(shape(short)).toBe(shape(long));
});

test('a window in the condition is computed and then dropped', () => {
  const { plan, explain: text } = explain(`SELECT id FROM orders QUALIFY ${RANK} = 1`);
  expect(plan.output.map(({ name }) => name)).toEqual(['id']);
  expect(text).toContain('WindowGroupLimit');
});

test('there must be a window function', () => {
  expect(failure('SELECT id FROM orders QUALIFY id > 1').condition).toBe('QUALIFY_REQUIRES_WINDOW_FUNCTION');
});
