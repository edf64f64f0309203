import { Chalk } from 'chalk';
import { reportSections } from '../../src/formats/report-text.js';
import { explained } from '../support/shop.js';

const SOLD = 'SELECT shopper_id, units FROM purchases JOIN purchase_items USING (purchase_id)';
const reader = (filter) => `SELECT units, full_name FROM c JOIN shoppers USING (shopper_id) WHERE ${filter}`;
const FILTERED = `${reader("country = 'NO'")} UNION ALL ${reader("country = 'SE'")}`;
const NO_BLOOM = 'SET spark.sql.optimizer.runtime.bloomFilter.enabled=false;';
const planned = (body, readers, setup = '') => explained(`${NO_BLOOM} ${setup} WITH c AS (${body}) ${readers}`);

test('a CTE that is shared by the shuffle of a join with a filtered side has a caveat, and no finding', () => {
  const result = planned(SOLD, FILTERED);
  expect(result.ctes).toMatchObject([{ computed: 1, caveat: expect.stringContaining('the join at line 1') }]);
  expect(result.findings).toEqual([]);
  expect(reportSections(result, new Chalk({ level: 0 }))[0]).toContain('Not certain: ');
});

test.each([
  ['the other side keeps all its rows', SOLD, `${reader('true')} UNION ALL ${reader('true')}`],
  ['the other side waits for the same shuffle', SOLD, 'SELECT * FROM c a JOIN c b USING (shopper_id)'],
  ['the shuffle is asked for', SOLD.replace('SELECT', 'SELECT /*+ REPARTITION(shopper_id) */'), FILTERED],
  ['the shuffle waits for no other stage', 'SELECT shopper_id, total AS units FROM purchases', FILTERED],
  ['adaptive execution is turned off', SOLD, FILTERED, 'SET spark.sql.adaptive.enabled=false;'],
  ['broadcasts are turned off', SOLD, FILTERED, 'SET spark.sql.autoBroadcastJoinThreshold=-1;'],
])('there is none when %s', (_, body, readers, setup = '') => {
  const [cte] = planned(body, readers, setup).ctes;
  expect(cte.computed).toBe(1);
  expect(cte.caveat).toBeUndefined();
});
