import { judge } from '../../scripts/spark/judge.js';
import { HARBOUR, harbourPlans } from '../support/harbour.js';
import { jsonLines, run } from '../support/program.js';

const resultsWith = (...args) => jsonLines(run(['--format', 'json', ...args, '.'], { cwd: HARBOUR }).stdout);
// The catalog does not say what a struct holds, so only with the sources' own columns is every letter Spark's.
const [fromCatalog, fromSources] = [resultsWith(), resultsWith('--schema', '../sources.sql')];

test.each(harbourPlans())('%s has the plan of the statement that dbt ran', (name, recorded) => {
  const verdictOn = (results) =>
    judge(
      recorded,
      results.findLast(({ model }) => model === `model.harbour.${name}`),
    );
  expect(verdictOn(fromCatalog)).toMatchObject({ answers: null, work: null });
  expect(verdictOn(fromSources)).toMatchObject({ answers: null, text: null });
});
