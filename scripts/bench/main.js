// Times whole processes: ours beside a real Spark, and ours on inputs of growing size. See docs/performance.md.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { doublingChain, LARGE_INPUTS } from './large-inputs.js';
import { inProject, median, ours, peakMemory, printTable } from './measure.js';

const beside = (path) => (existsSync(inProject(`../shared/${path}`)) ? inProject(`../shared/${path}`) : undefined);
const { values } = parseArgs({
  options: {
    tpcds: { type: 'string' },
    spark: { type: 'string' },
    'no-spark': { type: 'boolean' },
    'no-growth': { type: 'boolean' },
  },
});
const tpcds = values.tpcds ?? beside('corpus/tpcds');
const ownRecorder = process.env.SPARK_PYTHON && inProject('scripts/spark/explain');
const spark = values['no-spark'] ? undefined : (values.spark ?? ownRecorder ?? beside('spark/explain'));
const EXAMPLE = inProject('fixtures/recomputed-cte.sql');
const ms = (time) => `${time.toFixed(0)} ms`;

function workloads() {
  const small = { name: 'A short query with a CTE', args: [EXAMPLE], runs: 21, target: 3.5 };
  if (!tpcds) return [small];
  const schema = ['--schema', join(tpcds, 'schema.sql')];
  const queries = readdirSync(tpcds).filter((name) => /^q.*\.sql$/.test(name));
  return [
    small,
    { name: 'TPC-DS q4, with its report', args: [...schema, join(tpcds, 'q4.sql')], runs: 21, target: 9 },
    {
      name: `${queries.length} TPC-DS queries, plans only`,
      args: [...schema, ...queries.map((name) => join(tpcds, name))],
      only: ['--only', 'plan'],
      runs: 5,
      target: 120,
    },
  ];
}

function speed() {
  const bare = median([process.execPath, '-e', '0'], 21);
  console.log(`Node ${process.version} on ${cpus().length} cores (${process.arch}); node -e 0 takes ${ms(bare)}.`);
  if (!tpcds) console.log('Pass --tpcds FOLDER to time TPC-DS.');
  if (!spark) console.log('Set SPARK_PYTHON to a Python with pyspark to time Spark.');
  const rows = workloads().map(({ name, args, only = [], runs, target }) => {
    const time = median(ours(...args, ...only), runs);
    const sparkTime = spark && median([spark, ...args], 1);
    const memory = `${peakMemory(ours(...args, ...only)).toFixed(0)} MB`;
    const versus = sparkTime ? [ms(sparkTime), `${(sparkTime / time).toFixed(0)}x`] : ['-', '-'];
    return [name, ms(time), (time / bare).toFixed(1), `${target}`, memory, ...versus];
  });
  printTable([['Work', 'Ours', 'x node -e 0', 'Target', 'Peak memory', 'Spark', 'Faster by'], ...rows]);
}

function growth(folder) {
  const timeOf = (sql, status) => {
    writeFileSync(join(folder, 'input.sql'), sql);
    return median(ours(join(folder, 'input.sql')), 3, status);
  };
  const timeOfFiles = (count) => {
    mkdirSync(join(folder, `${count}`));
    for (let index = 0; index < count; index++)
      writeFileSync(join(folder, `${count}`, `${index}.sql`), readFileSync(EXAMPLE));
    return median(ours(join(folder, `${count}`)), 3);
  };
  const row = (name, time, tenth) => [name, ms(time), tenth ? ms(tenth) : '-', tenth ? (time / tenth).toFixed(1) : '-'];
  printTable([
    ['Input', 'Time', 'At a tenth', 'Ratio'],
    row('1000 files', timeOfFiles(1000), timeOfFiles(100)),
    ...LARGE_INPUTS.map(({ name, size, sql, grows }) =>
      row(`${size} ${name}`, timeOf(sql(size)), grows && timeOf(sql(size / 10))),
    ),
    row('60 doubling CTEs (counts only)', timeOf(doublingChain(60), 2)),
  ]);
}

speed();
if (!values['no-growth']) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  try {
    growth(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
