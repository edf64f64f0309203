// Times whole processes: ours, another checkout's, and other planners'. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { growth } from './growth.js';
import { command, footprint, inProject, median, medians, ms, printTable } from './measure.js';
import { workloads } from './workloads.js';

const existing = (path) => (existsSync(inProject(path)) ? inProject(path) : undefined);
const { values } = parseArgs({
  options: {
    tpcds: { type: 'string', default: existing('../shared/corpus/tpcds') },
    rows: { type: 'string', default: '' },
    also: { type: 'string', multiple: true },
    against: { type: 'string' },
    python: { type: 'string' },
    spark: { type: 'string' },
    'no-spark': { type: 'boolean' },
    'no-growth': { type: 'boolean' },
  },
});
const ownRecorder = process.env.SPARK_PYTHON && inProject('scripts/spark/explain');
const spark = values['no-spark'] ? undefined : (values.spark ?? ownRecorder ?? existing('../shared/spark/explain'));
const executable = existing('out/cte-explain');
const NODE = [process.execPath, '-e', '0'];
const PEERS = inProject('scripts/bench/peers.py');

function ownRow({ name, runs, target = '-', args: make }) {
  const args = make();
  const others = [executable && [executable, '--no-config', ...args], values.against && command(args, values.against)];
  // Node's own start is timed in turn with the rest, since a machine's speed drifts.
  const [bare, ours, packaged, other] = medians([runs > 5 && NODE, command(args), ...others], runs);
  const unit = bare ?? median(NODE, 21);
  const multiple = (time) => (time ? (time / unit).toFixed(1) : '-');
  const { memory, output } = footprint(command(args));
  const compared = other ? [ms(other), (other / ours).toFixed(2)] : ['-', '-'];
  return [name, ms(ours), multiple(ours), multiple(packaged), target, `${memory} MB`, `${output} kB`, ...compared];
}

function peerRow({ name, runs, peers: { files, schema } }, folder) {
  const [{ python }, job] = [values, join(folder, 'job.json')];
  if (python) execFileSync(python, [PEERS, 'prepare', job, ...(schema ? [schema] : []), ...files]);
  const peer = (verb) => (python ? ms(median([python, PEERS, verb, job], Math.min(runs, 5))) : '-');
  const sparkTime = spark ? ms(median([spark, ...(schema ? ['--schema', schema] : []), ...files], 1)) : '-';
  return [name, sparkTime, peer('sqlglot'), peer('duckdb')];
}

function speed(folder) {
  const bare = ms(median(NODE, 21));
  console.log(`Node ${process.version} on ${cpus().length} cores (${process.arch}); node -e 0 takes ${bare}.`);
  if (!values.tpcds) console.log('Pass --tpcds FOLDER to time TPC-DS.');
  if (!spark) console.log('Set SPARK_PYTHON to a Python with pyspark to time Spark.');
  if (!values.python) console.log('Pass --python with a Python that has sqlglot and duckdb to time those.');
  const chosen = workloads(values, folder).filter(({ name }) => new RegExp(values.rows).test(name));
  const heading = ['Work', 'Ours', 'x node', 'Executable', 'Target', 'Memory', 'Output', 'Against', 'Faster by'];
  printTable([heading, ...chosen.map(ownRow)]);
  if (!spark && !values.python) return;
  const compared = chosen.filter(({ peers }) => peers).map((row) => peerRow(row, folder));
  printTable([['Work', 'Spark', 'sqlglot', 'DuckDB'], ...compared]);
}

const folder = mkdtempSync(join(tmpdir(), 'bench-'));
try {
  speed(folder);
  if (!values['no-growth'] && !values.rows) growth(folder);
} finally {
  rmSync(folder, { recursive: true });
}
