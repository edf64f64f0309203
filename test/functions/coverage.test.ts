// spark-functions.txt is what SHOW FUNCTIONS lists in Spark 4.1.2.
import { readdirSync, readFileSync } from 'node:fs';
import { readCases } from '../../scripts/case-file.js';
import { databricksTable } from '../../src/functions/databricks/functions.js';
import { builtInNames, isDatabricksFunction } from '../../src/functions/registry.js';

const FOLDER = 'test/cases/functions';
const sparkNames = readFileSync('test/functions/spark-functions.txt', 'utf8').trim().split('\n');
const recordedSql = readdirSync(FOLDER)
  .flatMap((name) => readCases(`${FOLDER}/${name}`))
  .filter((one) => one.expected !== '' && one.options.spark !== 'no')
  .map((one) => one.sql.toLowerCase())
  .join('\n');
const called = new Set(Array.from(recordedSql.matchAll(/(\w+)\(|`([^`]+)`\(/g), ([, word, symbol]) => word ?? symbol));

/** Spark lists these, but they exist only as syntax. */
const SYNTAX = ['!=', '<>', '||', 'case'];
/** It reads the logs of a running cluster. */
const NEEDS_CLUSTER = ['python_worker_logs'];

test('every function that Spark lists is called in a case recorded from Spark', () => {
  expect(sparkNames.filter((name) => !called.has(name)).sort()).toEqual([...SYNTAX, ...NEEDS_CLUSTER].sort());
});

test("no Databricks function takes the name of one of Spark's", () => {
  expect(Object.keys(databricksTable()).filter((name) => sparkNames.includes(name))).toEqual([]);
});

test('the table adds only the special forms and Databricks functions that Spark does not list', () => {
  expect(
    builtInNames()
      .filter((name) => !sparkNames.includes(name) && !isDatabricksFunction(name))
      .sort(),
  ).toEqual(['timestampadd', 'timestampdiff']);
});
