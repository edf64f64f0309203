import { withoutIds } from '../../scripts/spark/plan-text.js';
import { Session } from '../../src/session/index.js';

function explain(item) {
  const sql = `CREATE TABLE t (p BOOLEAN, i INT, s STRING) USING parquet; SELECT ${item} AS x FROM t`;
  return Session.builder().build().explain(sql).at(-1);
}

test.each([
  ['iff(p, i, 0)', 'if(p, i, 0)', '`iff`'],
  ['s:a.b[0]', "get_json_object(s, '$.a.b[0]')", '`column:path`'],
])('%s is planned as %s, and named under assumptions', (addition, plain, name) => {
  const result = explain(addition);
  expect(withoutIds(result.explain)).toBe(withoutIds(explain(plain).explain));
  expect(result.assumptions.map(({ message }) => message).join()).toContain(name);
});

test('a path on a number is refused', () => {
  expect(explain('i:a').error.condition).toBe('DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE');
});
