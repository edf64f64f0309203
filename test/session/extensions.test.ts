import requirePartitionFilter from '../../examples/require-partition-filter.mjs';
import shareCostlyCtes from '../../examples/share-costly-ctes.mjs';
import {
  build,
  defineFunction,
  expressionRule,
  makeCall,
  outputOf,
  parseDataType,
  planTree,
  Session,
  spanText,
} from '../../src/session/index.js';
import { explained, failure, shop } from '../support/shop.js';

const using = (extension) => shop(Session.builder().withExtensions(extension, 'mine'));
const TOWNS = 'SELECT town FROM outlets';

/** Wraps the whole plan in an operator called `name`. */
const wrapping = (name) => ({
  name: `Add${name}`,
  rewrite: (plan) => ({ kind: 'CustomExec', name, expressions: [], children: [plan], output: [] }),
});
const sampling = {
  name: 'SampleScans',
  order: 'root',
  rewrite: (plan) =>
    planTree.some(plan, ({ kind }) => kind === 'Sample')
      ? plan
      : planTree.transformUp(plan, (node) =>
          node.kind === 'Relation' ? { kind: 'Sample', fraction: 0.5, seed: 1n, child: node } : node,
        ),
};
const asCustomScan = (plan) =>
  plan.kind === 'Relation'
    ? { kind: 'CustomExec', name: 'MyScan', expressions: [], children: [], output: outputOf(plan) }
    : undefined;

describe('each injection point changes the outcome', () => {
  test.each([
    [
      'parser',
      'TOWNS',
      (extensions) =>
        extensions.injectParser((delegate) => ({
          parseStatement: (span, options) =>
            delegate.parseStatement(
              spanText(span) === 'TOWNS'
                ? { source: { name: 'macro', text: TOWNS }, start: 0, end: TOWNS.length }
                : span,
              options,
            ),
        })),
      'default.outlets[town#',
    ],
    [
      'function',
      'SELECT mask_town(town) FROM outlets',
      (extensions) =>
        extensions.injectFunction('mask_town', {
          resolve: ({ args }) => makeCall(defineFunction('mask_town'), args, parseDataType('STRING')),
        }),
      'Project [mask_town(town#',
    ],
    [
      'table function',
      "SELECT word FROM words('a b')",
      (extensions) => extensions.injectTableFunction('words', { columns: 'word STRING' }),
      'BatchEvalPythonUDTF words(a b)',
    ],
    [
      'resolution rule',
      'SELECT (SELECT max(town) FROM shops)',
      (extensions) =>
        extensions.injectResolutionRule((query) =>
          query.kind === 'TableName' && query.name[0] === 'shops' ? { ...query, name: ['outlets'] } : query,
        ),
      'default.outlets[town#',
    ],
    [
      'post-analysis rule',
      TOWNS,
      (extensions) => extensions.injectPostAnalysisRule((plan) => ({ kind: 'Distinct', child: plan })),
      'HashAggregate',
    ],
    [
      'optimizer rule',
      "SELECT town FROM outlets WHERE country = 'UK'",
      (extensions) =>
        extensions.injectOptimizerRule(
          expressionRule({
            name: 'FixCode',
            order: 'bottomUp',
            needs: ['Literal'],
            rewrite: (e) => (e.value === 'UK' ? build.stringLiteral('GB') : e),
          }),
        ),
      'EqualTo(country,GB)',
    ],
    [
      'optimizer rule as a plain function',
      TOWNS,
      (extensions) => extensions.injectOptimizerRule(sampling.rewrite),
      'Sample 0.0, 0.5',
    ],
    [
      'early scan push-down rule',
      TOWNS,
      (extensions) => extensions.injectEarlyScanPushDownRule(sampling),
      'Sample 0.0, 0.5',
    ],
    [
      'planner strategy',
      'SELECT * FROM outlets',
      (extensions) => extensions.injectPlannerStrategy(asCustomScan),
      'MyScan',
    ],
    [
      'columnar rule, before transitions',
      TOWNS,
      (extensions) => extensions.injectColumnarRule({ preTransitions: wrapping('Early') }),
      'Early',
    ],
    [
      'columnar rule, after transitions',
      TOWNS,
      (extensions) => extensions.injectColumnarRule({ postTransitions: wrapping('Late') }),
      'Late',
    ],
    [
      'adaptive rule',
      `SET spark.sql.adaptive.enabled=true; ${TOWNS} GROUP BY town`,
      (extensions) => extensions.injectAdaptiveRule(wrapping('Tuned')),
      'Tuned',
    ],
  ])('%s', (_name, sql, extension, mark) => {
    expect(shop().explain(sql).at(-1).explain ?? '').not.toContain(mark);
    expect(explained(sql, using(extension)).explain).toContain(mark);
  });

  test('check rule', () => {
    const session = using((extensions) =>
      extensions.injectCheckRule(() => {
        throw new Error('Not today.');
      }),
    );
    expect(failure(TOWNS, session)).toMatchObject({
      condition: 'CHECK_RULE_FAILED',
      message: 'Not today. (extension mine)',
    });
  });

  test('listeners', () => {
    const heard = [];
    const session = using((extensions) =>
      extensions.injectListener({
        onSuccess: ({ line }) => heard.push(line),
        onFailure: ({ error }) => heard.push(error.condition),
      }),
    );
    session.explain(`${TOWNS};\nSELECT * FROM nowhere;\n${TOWNS}`);
    expect(heard).toEqual([1, 'TABLE_OR_VIEW_NOT_FOUND', 3]);
  });

  test('experimental rules and strategies', () => {
    const session = shop();
    session.experimental.extraOptimizations = [sampling];
    session.experimental.extraStrategies = [asCustomScan];
    expect(explained('SELECT * FROM outlets', session).explain).toMatch(/Sample .*\n.*MyScan/);
  });
});

describe('a fault is reported under the name of its extension', () => {
  test.each([
    [
      'rule Broken',
      (extensions) =>
        extensions.injectOptimizerRule({ name: 'Broken', order: 'topDown', rewrite: (plan) => plan.nothing.here }),
    ],
    ['post-analysis rule', (extensions) => extensions.injectPostAnalysisRule(() => {})],
    ['post-analysis rule', (extensions) => extensions.injectPostAnalysisRule(() => ({ kind: 'Nope' }))],
    ['check rule', (extensions) => extensions.injectCheckRule((plan) => plan.nothing.here)],
    ['listener', (extensions) => extensions.injectListener({ onSuccess: (result) => result.nothing.here })],
  ])('%s', (part, extension) => {
    expect(failure(TOWNS, using(extension))).toMatchObject({
      condition: 'EXTENSION_FAILED',
      message: expect.stringContaining(`mine failed in its ${part}`),
    });
  });
});

describe('the example that requires a partition filter', () => {
  test.each([
    "SELECT action FROM clicks WHERE click_day = '2025-01-01'",
    "WITH c AS (SELECT click_day AS d FROM clicks) SELECT * FROM c WHERE d > '2025-01-01'",
    "SELECT * FROM (SELECT cal_day FROM trading_days UNION ALL SELECT click_day FROM clicks) WHERE cal_day = '2025-01-01'",
    TOWNS,
  ])('accepts %s', (sql) => {
    expect(failure(sql, using(requirePartitionFilter))).toBeUndefined();
  });

  test.each([
    "SELECT action FROM clicks WHERE action = 'buy'",
    "WITH c AS (SELECT * FROM clicks) SELECT action FROM c WHERE click_day = '2025-01-01' UNION ALL SELECT action FROM c",
    'SELECT town FROM outlets WHERE outlet_id IN (SELECT dwell_ms FROM clicks)',
  ])('rejects %s', (sql) => {
    expect(failure(sql, using(requirePartitionFilter))).toMatchObject({
      condition: 'PARTITION_FILTER_REQUIRED',
      column: sql.indexOf('clicks') + 1,
    });
  });
});

test('the example that shares costly CTEs leaves cheap ones alone', () => {
  const sql = `WITH cheap AS (SELECT * FROM refunds), costly AS (SELECT cause, count(*) AS n FROM cheap GROUP BY cause)
    SELECT n FROM costly WHERE cause = 'a' UNION ALL SELECT n FROM costly WHERE cause = 'b' UNION ALL SELECT refund_id FROM cheap`;
  expect(explained(sql).ctes[1].computed).toBe(2);
  expect(explained(sql, using(shareCostlyCtes)).ctes).toMatchObject([
    { decision: 'inlined' },
    { decision: 'materialized', reason: 'forced', computed: 1 },
  ]);
});
