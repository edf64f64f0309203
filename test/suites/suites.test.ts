import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareSuite, suitesIn, VIEWS } from '../../scripts/spark/suite.js';
import { PROGRAM } from '../support/program.js';

const KNOWN = readFileSync(join(__dirname, 'known-differences.txt'), 'utf8').split('\n');

describe.each([...VIEWS.keys()])('in the %s view', (view) => {
  const recorded = suitesIn(__dirname).filter((suite) => view === 'simple' || basename(suite) !== 'errors');

  test.each(recorded.map((suite) => [basename(suite), suite]))('%s gives the answers recorded from Spark', (_, suite) => {
    const cases = compareSuite(PROGRAM, suite, { view });
    const misses = cases.flatMap(({ label, verdict }) => {
      const [level, fault] = Object.entries(verdict).find(([, found]) => found) ?? [];
      return fault && !KNOWN.includes(`${label} ${level}`) ? [`${label} ${level}: ${fault}`] : [];
    });
    expect(cases.length).toBeGreaterThan(0);
    expect(misses).toEqual([]);
  });
});
