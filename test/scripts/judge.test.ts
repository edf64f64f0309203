import { judge } from '../../scripts/spark/judge.js';

const plan = (...lines) => `== Physical Plan ==\n${lines.join('\n')}\n`;
const SPARK = plan(
  'Filter (a#1 > b#2)',
  '+- Exchange SinglePartition, [plan_id=7]',
  '   +- FileScan parquet t[a#1,b#2]',
);
const missed = (recorded, answer) =>
  Object.entries(judge(recorded, answer)).flatMap(([level, fault]) => (fault ? [level] : []));

test.each([
  ['other ids', SPARK.replaceAll('#1', '#8').replace('=7', '=9'), []],
  ['ids that link other mentions', SPARK.replace('a#1 > b#2', 'a#2 > b#1'), ['ids']],
  ['another condition', SPARK.replace('>', '<'), ['text', 'ids']],
  ['another cheap operator', SPARK.replace('Filter', 'Project'), ['tree', 'text', 'ids']],
  ['another table', SPARK.replace(' t[', ' u['), ['work', 'tree', 'text', 'ids']],
])('a plan with %s misses the right levels', (_, explain, levels) => {
  expect(missed(SPARK, { explain })).toEqual(levels);
});

test('no answer misses every level', () => {
  expect(missed(SPARK, undefined)).toEqual(['answers', 'work', 'tree', 'text', 'ids']);
});

test('CTE decisions and reference counts must match', () => {
  const recorded = `${SPARK}\n== InlineCTE: decision, references, name ==\ninlined 2 c`;
  const answer = (references) => ({ explain: SPARK, ctes: [{ name: 'C', decision: 'inlined', references }] });
  expect([missed(recorded, answer(2)), missed(recorded, answer(1))]).toEqual([[], ['ctes']]);
});

test.each([
  ['DIVIDE_BY_ZERO', 'DIVIDE_BY_ZERO', []],
  ['DIVIDE_BY_ZERO', 'CAST_OVERFLOW', ['answers']],
  ['_LEGACY_ERROR_TEMP_1', 'CAST_OVERFLOW', []],
  ['_LEGACY_ERROR_TEMP_1', 'INTERNAL_ERROR', ['answers']],
])("Spark's %s against our %s", (theirs, condition, levels) => {
  expect(missed(`ERROR ${theirs}\n`, { error: { condition, message: '' } })).toEqual(levels);
});
