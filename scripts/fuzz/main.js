// Feeds mutated files of every kind to the product. Each must give a plan, or a coded error other than INTERNAL_ERROR,
// in time. Run it from the project's root. The shortest input for each kind of fault is kept in a temporary folder.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';

/** In processor time, which a busy machine does not stretch. */
const HANG_SECONDS = 10;

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '10000' } },
});
const count = Number(values.count);
const folder = mkdtempSync(join(tmpdir(), 'cte-explain-fuzz-'));
const script = join(folder, 'worker.mjs');
buildSync({
  entryPoints: ['scripts/fuzz/worker.js'],
  outfile: script,
  bundle: true,
  platform: 'node',
  format: 'esm',
  external: ['#page'],
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
});

const tallies = {};
const faults = new Map();

function record({ kind, input }, errors) {
  const fault = errors.find(({ condition }) => condition === 'INTERNAL_ERROR');
  tallies[kind] ??= { accepted: 0, refused: 0, faults: 0 };
  tallies[kind][fault ? 'faults' : errors.length > 0 ? 'refused' : 'accepted']++;
  if (!fault) return;
  const key = fault.message.split('\n').slice(0, 3).join('\n').replace(/#\d+/g, '');
  const known = faults.get(key) ?? { file: join(folder, `fault-${faults.size + 1}.${kind}`), length: Infinity };
  if (input.length < known.length) writeFileSync(known.file, input);
  faults.set(key, { file: known.file, length: Math.min(known.length, input.length) });
}

/** Runs trials from `first` until they are done or one kills the worker, and gives the number of the next. */
function runFrom(first) {
  const worker = new Worker(script, {
    workerData: { seed: values.seed, first, count, folder },
    env: { CTE_EXPLAIN_DEBUG: '1' },
    resourceLimits: { maxOldGenerationSizeMb: 1024, stackSizeMb: 64 },
  });
  let [trial, started] = [undefined, process.cpuUsage()];
  const giveUp = (message) => {
    if (!trial) throw new Error(message);
    record(trial, [{ condition: 'INTERNAL_ERROR', message: `${message} in trial ${trial.number}` }]);
    worker.terminate();
    started = process.cpuUsage();
  };
  const watchdog = setInterval(() => process.cpuUsage(started).user > HANG_SECONDS * 1e6 && giveUp('A hang'), 1000);
  worker.on('error', (error) => giveUp(error.message));
  worker.on('message', (message) => {
    if (message.errors) record(trial, message.errors);
    else [trial, started] = [message, process.cpuUsage()];
  });
  return new Promise((resolve) => {
    worker.on('exit', () => {
      clearInterval(watchdog);
      resolve(trial.number + 1);
    });
  });
}

for (let next = 1; next <= count; ) next = await runFrom(next);
console.table(tallies);
for (const [message, { file }] of faults) console.log(`${file}\n${message}\n`);
process.exitCode = faults.size > 0 ? 1 : 0;
