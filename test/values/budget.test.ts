import { explained, failure } from '../support/shop.js';

test.each([
  ['one huge value', "repeat('x', 2000000000)", 'repeat(x, 2000000000)'],
  ['many large values', "size(array_repeat(repeat('x', 900000), 900000))", 'array_repeat('],
])('%s stays unfolded', (_, sql, unfolded) => {
  const result = explained(`SELECT ${sql} AS a`);
  expect(result.explain.replace(/AS a#\d+/, '')).toContain(unfolded);
  expect(result.assumptions).not.toEqual([]);
});

test('a huge exponent is settled without computing the power', () => {
  expect(explained("SELECT CAST('1e-999999999' AS DECIMAL(3, 2)) AS a").explain).toContain('[0.00 AS a#');
  expect(failure("SELECT CAST('1e999999999' AS DECIMAL(3, 2))").condition).toBe('NUMERIC_OUT_OF_SUPPORTED_RANGE');
});
