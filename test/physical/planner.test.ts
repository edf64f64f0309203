import { formattedText } from '../../src/explain/formatted-text.js';
import { physicalText } from '../../src/explain/physical-text.js';
import { storageLevelText } from '../../src/physical/cached-plan.js';
import { operatorTree } from '../../src/physical/operator-tree.js';
import { planPhysical } from '../../src/physical/prepare.js';
import { subqueryUses } from '../../src/physical/subquery.js';
import { Session } from '../../src/session/index.js';
import { explained, failure, shop } from '../support/shop.js';

/** The plans of a query, and the names of the rules that changed the shown one. */
function planned(sql) {
  const result = { rules: [] };
  const planner = () => ({
    plan(optimized, context) {
      const plans = planPhysical(optimized, context, { onRule: (name) => result.rules.push(name) });
      Object.assign(result, plans);
      return plans;
    },
  });
  explained(sql, shop(Session.builder().withParts({ planner })), { report: false });
  return result;
}

const operators = (root) => operatorTree.collect(root, () => true);
const TWICE = `WITH spend AS (SELECT shopper_id, count(DISTINCT state) AS states FROM purchases GROUP BY shopper_id)
  SELECT * FROM spend a JOIN spend b USING (states)`;

describe('provenance', () => {
  test('each anchor of a CTE goes to one operator, for an aggregate its first phase', () => {
    const { staticPlan } = planned(`SET spark.sql.exchange.reuse = false; ${TWICE}`);
    const anchors = operators(staticPlan).filter((plan) => plan.origin);
    expect(anchors.map((plan) => plan.kind)).toEqual([
      'HashAggregateExec',
      'FileScanExec',
      'HashAggregateExec',
      'FileScanExec',
    ]);
    expect(anchors[0].child.kind).toBe('ColumnarToRowExec');
    expect(anchors[0].origin[0].site).toBe(anchors[2].origin[0].site);
  });

  test('a reused exchange points at an operator of the finished plan, and keeps what it replaced', () => {
    const all = operators(planned(TWICE).staticPlan);
    const [reused] = all.filter((plan) => plan.kind === 'ReusedExchangeExec');
    expect(all).toContain(reused.target);
    expect(all).not.toContain(reused.replaced);
    expect(reused.replaced.partitioning.keys[0].id).toBe(reused.output[1].id);
  });

  test('a reused subquery points at the one that the scan runs', () => {
    const { staticPlan } = planned('SELECT * FROM purchases WHERE outlet_id > (SELECT max(outlet_id) FROM outlets)');
    const [inFilter, inScan] = operators(staticPlan).flatMap(subqueryUses);
    expect(inFilter.handle.root.target).toBe(inScan.handle.root);
  });
});

describe('rules', () => {
  test('only those that change the plan are reported', () => {
    expect(planned(TWICE).rules).toEqual([
      'EnsureRequirements',
      'ApplyColumnarRulesAndInsertTransitions',
      'CollapseCodegenStages',
      'ReuseExchangeAndSubquery',
    ]);
  });

  test('with adaptive execution, reuse shows in the static plan alone', () => {
    const { staticPlan, shownPlan, rules } = planned(`SET spark.sql.adaptive.enabled = true; ${TWICE}`);
    const reuses = (root) => operatorTree.some(root, (plan) => plan.kind === 'ReusedExchangeExec');
    expect([reuses(staticPlan), reuses(shownPlan)]).toEqual([true, false]);
    expect(rules).toEqual(['EnsureRequirements', 'InsertAdaptiveSparkPlan']);
  });
});

test.each([
  ['simple', physicalText],
  ['formatted', formattedText],
])('%s text without ids holds nothing that varies between runs', (_mode, print) => {
  const { shownPlan } = planned(`SELECT count(DISTINCT outlet_id + 1), rand() FROM purchases TABLESAMPLE (10 PERCENT)
    WHERE outlet_id > (SELECT max(outlet_id) FROM outlets)`);
  const varying = /#\d|plan_id|\d{10}|file:/;
  expect(print(shownPlan, { timeZone: 'UTC', showIds: true })).toMatch(varying);
  const text = print(shownPlan, { timeZone: 'UTC', showIds: false });
  expect(text).toContain('count(distinct (outlet_id + 1))');
  expect(text).not.toMatch(varying);
});

test('an unknown storage level is a coded error', () => {
  expect(() => storageLevelText('MEMORY_ONLY_3')).toThrow(
    expect.objectContaining({ condition: 'INVALID_STORAGE_LEVEL' }),
  );
});

describe('subqueries nested in filters, which Spark repeats in each scan', () => {
  const nested = Array.from({ length: 40 }).reduce(
    (inner) => `SELECT max(outlet_id) FROM outlets WHERE outlet_id > (${inner})`,
    'SELECT 1',
  );

  test('are planned once at each level', () => {
    const { explain } = explained(nested, shop(), { report: false });
    expect(explain.match(/FileScan/g)).toHaveLength(40);
  });

  test.each(['spark.sql.adaptive.enabled = true', 'spark.sql.execution.reuseSubquery = false'])(
    'are refused with %s',
    (setting) => expect(failure(`SET ${setting}; ${nested}`).condition).toBe('LIMIT_EXCEEDED.PLAN_SIZE'),
  );
});
