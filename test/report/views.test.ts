import { Chalk } from 'chalk';
import { markedPlan } from '../../src/formats/plan-margin.js';
import { reportSections } from '../../src/formats/report-text.js';
import { explained } from '../support/shop.js';

const plain = new Chalk({ level: 0 });
const SPEND = `CREATE TEMP VIEW spend AS
  SELECT shopper_id, sum(total) AS amount, count(*) AS n FROM purchases GROUP BY shopper_id;`;
const TWICE = 'SELECT shopper_id FROM spend WHERE amount > 5 UNION ALL SELECT shopper_id FROM spend WHERE n > 5';
const SINCE = `CREATE TEMP FUNCTION above(least_total INT) RETURNS TABLE RETURN
  SELECT shopper_id, sum(total) AS amount, count(*) AS n FROM purchases WHERE total > least_total GROUP BY shopper_id;`;
const found = (result) => result.findings.map(({ rule, cte, view }) => [rule, cte, view]);

test('a view that is read twice has counts, causes, a finding and a margin, and is no CTE', () => {
  const result = explained(`${SPEND}\n${TWICE}`);
  expect(result.ctes).toEqual([]);
  expect(result.views).toMatchObject([
    { name: 'spend', kind: 'view', line: 1, references: 2, computed: 2, causes: [{ kind: 'different-columns' }] },
  ]);
  expect(result.views[0].whatIf).toMatchObject({ computed: 1, reads: 1 });
  expect(found(result)).toEqual([['recomputed', undefined, 'spend']]);
  expect(result.margin).toBeUndefined();
  expect(markedPlan(result, plain)).toMatch(/^spend \|/m);
});

test('a view that is read once is no news', () => {
  const result = explained(`${SPEND} SELECT * FROM spend`);
  expect(result.views).toMatchObject([{ references: 1, computed: 1 }]);
  expect(reportSections(result, plain).join()).not.toContain('spend');
});

test('reuse shares a view as it does a CTE', () => {
  const result = explained(`${SPEND} SELECT * FROM spend a JOIN spend b ON a.shopper_id = b.shopper_id`);
  expect(result.views[0]).toMatchObject({ references: 2, computed: 1 });
  expect(result.findings).toEqual([]);
});

test.each([
  ['a CTE', 'WITH c AS (SELECT * FROM spend)', ['recomputed', 'c', undefined]],
  ['a view', 'CREATE TEMP VIEW c AS SELECT * FROM spend;', ['recomputed', undefined, 'c']],
])('the finding goes to %s that repeats it', (_, reader, finding) => {
  const result = explained(`${SPEND} ${reader} ${TWICE.replaceAll('spend', 'c')}`);
  expect(result.views.find(({ name }) => name === 'spend')).toMatchObject({ references: 1, copies: 2, computed: 2 });
  expect(found(result)).toEqual([finding]);
});

test('a CTE that is repeated inside a view does not count against the view', () => {
  const body = `WITH spend AS (${SPEND.slice(SPEND.indexOf('SELECT'), -1)}) ${TWICE}`;
  const result = explained(`CREATE TEMP VIEW v AS ${body}; SELECT * FROM v`);
  expect(result.views[0].computed).toBe(1);
  expect(found(result)).toEqual([['recomputed', 'spend', undefined]]);
});

test('a use inside an unused CTE is no reference, and one inside a materialized CTE runs once', () => {
  const { views } = explained(`${SPEND} WITH idle AS (SELECT * FROM spend), kept AS MATERIALIZED (SELECT * FROM spend)
    ${TWICE.replaceAll('spend', 'kept')}`);
  expect(views).toMatchObject([{ references: 1, computed: 1 }]);
});

test('a cached view is not computed by its readers', () => {
  expect(explained(`${SPEND} CACHE TABLE spend; ${TWICE}`).findings).toEqual([]);
});

test('each use of a view draws its own random values', () => {
  const result = explained(`CREATE TEMP VIEW tokens AS SELECT shopper_id, uuid() AS token FROM shoppers;
    SELECT a.token, b.token FROM tokens a JOIN tokens b USING (shopper_id)`);
  expect(found(result)).toEqual([['inconsistent-rows', undefined, 'tokens']]);
  expect(result.views[0].causes).toMatchObject([{ message: 'each copy has its own seed for uuid()' }]);
});

test.each([
  ['', [['inconsistent-rows', undefined, 'sampled']]],
  ['REPEATABLE (7)', []],
])('and its own sample, unless that has a seed: %s', (seed, findings) => {
  const result = explained(`CREATE TEMP VIEW sampled AS SELECT * FROM purchases TABLESAMPLE (10 PERCENT) ${seed};
    SELECT total FROM sampled UNION ALL SELECT purchase_id FROM sampled`);
  expect(found(result)).toEqual(findings);
});

test('calls of a table function are one piece of work only with equal arguments', () => {
  const calls = (second) => explained(`${SINCE} ${TWICE.replace('spend', 'above(1)').replace('spend', second)}`);
  expect(calls('above(1)').views).toMatchObject([{ kind: 'function', references: 2, computed: 2 }]);
  expect(found(calls('above(1)'))).toEqual([['recomputed', undefined, 'above']]);
  expect(calls('above(2)').views).toMatchObject([{ computed: 1 }, { computed: 1 }]);
});
