// Fills each empty expectation in the given case files with a real Spark's answer; with --all, replaces every one
// that is not marked `spark=no`. SPARK_EXPLAIN may name another program with the recorder's options.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { expectation, formatCases, MODES, readCases } from './case-file.js';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { values, positionals } = parseArgs({ allowPositionals: true, options: { all: { type: 'boolean' } } });
const files = positionals.map((path) => ({ path, cases: readCases(path) }));
const wanted = files
  .flatMap((file) => file.cases)
  .filter((one) => one.directive !== 'ddl' && one.options.spark !== 'no' && (values.all || !one.expected));
const folder = mkdtempSync(join(tmpdir(), 'cases-'));

function record(cases, options) {
  if (cases.length === 0) return;
  const paths = cases.map((one, index) => {
    writeFileSync(join(folder, `${index}.sql`), one.ddl + one.sql);
    return join(folder, `${index}.sql`);
  });
  const program = process.env.SPARK_EXPLAIN ?? inProject('scripts/spark/explain');
  const output = execFileSync(program, [...options, ...paths], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const answers = cases.length > 1 ? output.split(/^### .*\n/m).slice(1) : [output];
  cases.forEach((one, index) => {
    one.expected = expectation(one, answers[index]);
    if (one.directive === 'error' ? one.expected === 'no error' : one.expected.startsWith('ERROR')) {
      console.error(`${one.sql.trim()}\n  ${answers[index].split('\n').slice(0, 2).join(' ')}`);
    }
  });
}

try {
  for (const mode of new Set(Object.values(MODES))) {
    const inMode = wanted.filter((one) => MODES[one.directive] === mode);
    record(
      inMode.filter((one) => one.ddl),
      ['--mode', mode],
    );
    record(
      inMode.filter((one) => !one.ddl),
      ['--mode', mode, '--schema', inProject('fixtures/schema.sql')],
    );
  }
  for (const { path, cases } of files) writeFileSync(path, formatCases(cases));
} finally {
  rmSync(folder, { recursive: true });
}
