// What must hold of the page's picture of any plan. None of it needs a browser.
import { readdirSync, readFileSync } from 'node:fs';
import { chartOf } from '../../src/formats/html/page/graph/cards.js';
import { describeAll } from '../../src/formats/html/page/graph/describe.js';
import { foldedFrom } from '../../src/formats/html/page/graph/folds.js';
import { pictureOf } from '../../src/formats/html/page/graph/layout.js';
import { sceneOf } from '../../src/formats/html/page/graph/scene.js';
import { changeFlags } from '../../src/formats/html/page/statement/flags.js';
import { storedPlan } from '../../src/formats/html/stored-plan.js';
import { Session } from '../../src/session/index.js';
import { explained, shop } from '../support/shop.js';

const OPTIONS = { drawing: true, stable: true, whatIf: false };
const always = () => true;
const never = () => false;

const overlap = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
const holds = (outer, inner) =>
  outer.left <= inner.left &&
  outer.top <= inner.top &&
  inner.left + inner.width <= outer.left + outer.width &&
  inner.top + inner.height <= outer.top + outer.height;

function expectTidy({ boxes, frames, arrows }) {
  for (const [box, rect] of boxes) {
    expect(boxes.filter(([, other]) => overlap(rect, other))).toHaveLength(1);
    const around = frames.filter(([, other]) => overlap(rect, other));
    expect(around.map(([{ id }]) => id)).toEqual(box.path.map(({ id }) => id));
    expect(around.every(([, other]) => holds(other, rect))).toBe(true);
  }
  expect(arrows.map(([, path]) => path).join()).not.toMatch(/NaN|Infinity/);
}

describe.each(['cte', 'pipelines', 'models'])('in the suite %s', (suite) => {
  const read = (name) => readFileSync(`test/suites/${suite}/${name}`, 'utf8');
  const names = readdirSync(`test/suites/${suite}`).filter((name) => name.endsWith('.sql') && name !== 'schema.sql');
  const session = Session.builder().build();
  session.loadSchema(read('schema.sql'));

  test.each(names)('%s is drawn whole and tidily, and equals its golden text', (name) => {
    const results = session.fork().explain(read(name), OPTIONS);
    expect(results).not.toEqual([]);
    for (const { drawing, tables, explain } of results.filter(({ error }) => !error)) {
      const { plan } = drawing;
      const steps = chartOf(plan, always, always).cards.flatMap((card) => card.steps);
      expect(steps).toHaveLength(plan.operators.filter(({ reuses }) => reuses === undefined).length);
      const scans = tables.reduce((sum, table) => sum + table.scans + (table.inRecursion ?? 0), 0);
      expect(steps.filter(({ role }) => role === 'scan')).toHaveLength(scans);

      const chart = chartOf(plan, never, always);
      for (const folded of [new Set(), foldedFrom(chart, 0)]) expectTidy(pictureOf(sceneOf(chart, folded)));

      const stored = storedPlan(explain);
      const changed = (a, b) => [...changeFlags(a, b, 'added').keys()].map((index) => a.operators[index].text);
      expect([changed(plan, stored), changed(stored, plan)]).toEqual([[], []]);
    }
  });
});

const drawn = (sql) => explained(sql, shop(), OPTIONS).drawing;
const framesOf = (sql) => {
  const { plan, definitions } = drawn(sql);
  return chartOf(plan, never, always).frames.map(({ definition, copy, steps }) => [
    definitions[definition].name,
    copy === undefined ? 'shared' : plan.copies[copy].reference.line,
    steps.map(({ name }) => name).join(' '),
  ]);
};

test('work that two copies share stands in neither', () => {
  const sql = `WITH a AS (SELECT shopper_id, sum(total) t FROM purchases GROUP BY 1)
    SELECT * FROM a
    JOIN a b USING (shopper_id)`;
  expect(framesOf(sql)).toEqual([
    ['a', 2, 'HashAggregate'],
    ['a', 3, 'HashAggregate'],
    ['a', 'shared', 'Exchange FileScan'],
  ]);
});

test('a materialized CTE has one frame, and its readers keep their filters', () => {
  const sql = `WITH a AS MATERIALIZED (SELECT * FROM purchases)
    SELECT total FROM a WHERE state = 'x' UNION ALL SELECT total FROM a WHERE state = 'y'`;
  expect(framesOf(sql)).toEqual([['a', 'shared', 'Exchange Filter FileScan']]);
});

test('a cached table is filled once, as a branch that its readers share', () => {
  const sql = `CACHE TABLE c AS SELECT shopper_id, sum(total) t FROM purchases GROUP BY 1;
    SELECT t FROM c WHERE t > 1 UNION ALL SELECT t FROM c WHERE t < 0`;
  const { drawing, explain } = explained(sql, shop(), OPTIONS);
  const { cards } = chartOf(drawing.plan, never, never);
  expect(cards.map(({ steps }) => steps.at(-1).readers.length).sort()).toEqual([0, 1, 1, 2]);
  expect(changeFlags(storedPlan(explain), drawing.plan, 'removed').size).toBe(0);
});

test('a repeated aggregate is marked by the phase that is shown', () => {
  const { plan } = drawn(readFileSync('fixtures/different-columns.sql', 'utf8'));
  const described = describeAll(plan.operators);
  expect(plan.repeats.map((operators) => operators.map((index) => described[index].role))).toEqual([
    ['scan', 'scan'],
    ['aggregate', 'aggregate'],
  ]);
});

test('operators are told in a few words', () => {
  const { plan } = drawn(`SELECT maker, count(*) FROM clicks c LEFT JOIN articles a ON a.article_id = c.click_id
    WHERE click_day = DATE '2025-01-01' AND (dwell_ms < 5 OR dwell_ms > 9) AND action = 'buy' GROUP BY maker`);
  expect(describeAll(plan.operators).filter(({ role }) => role !== 'plumbing')).toEqual([
    { name: 'FileScan', brief: 'clicks', role: 'scan', pruning: 'click_day = 2025-01-01' },
    { name: 'Filter', brief: '((dwell_ms < 5) OR (dwell_ms > 9)) AND action = buy', role: 'step' },
    { name: 'FileScan', brief: 'articles', role: 'scan' },
    { name: 'BroadcastExchange', brief: '', role: 'exchange' },
    { name: 'BroadcastHashJoin', brief: 'LeftOuter articles on click_id = article_id', role: 'join' },
    { name: 'Exchange', brief: 'hash by maker', role: 'exchange' },
    { name: 'HashAggregate', brief: 'by maker', role: 'aggregate' },
  ]);
});
