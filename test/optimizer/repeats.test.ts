// The plans themselves are held to Spark's in test/cases/functions/repeats.txt.
import { expressionTree } from '../../src/ir/expression-tree.js';
import { expressionsOf, planTree } from '../../src/ir/plan-tree.js';
import { explained, shop } from '../support/shop.js';

/** How many mentions of a function the optimized plan has, and how many objects they are. */
function mentions(name, sql) {
  const seen = [];
  const last = {
    name: 'Last',
    order: 'root',
    rewrite(plan) {
      seen.push(plan);
      return plan;
    },
  };
  const session = shop();
  session.experimental.extraOptimizations = [last];
  explained(sql, session, { whatIf: false });
  const calls = planTree
    .collect(seen.at(-1), () => true)
    .flatMap(expressionsOf)
    .flatMap((root) => expressionTree.collect(root, (e) => e.kind === 'Call' && e.fn.name === name));
  return [calls.length, new Set(calls).size];
}

test('a repeated call stays one object in each copy of a CTE, though rules rewrite it', () => {
  const call = 'greatest(outlet_id, 1 + 2, coalesce(NULL, outlet_id))';
  const sql = `WITH c AS (SELECT ${call} * ${call} - ${call} AS n FROM outlets) SELECT n FROM c UNION ALL SELECT n FROM c`;
  expect(mentions('greatest', sql)).toEqual([6, 2]);
});

test('costly calls, and the calls around them, stay apart for the report to point at', () => {
  const call = "concat(get_json_object(town, '$.a'), country)";
  expect(mentions('concat', `SELECT ${call} AS x, ${call} AS y FROM outlets`)).toEqual([2, 2]);
});
