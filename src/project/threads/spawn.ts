// Threads that run the command's own code.
import { Worker } from 'node:worker_threads';
import type { ProjectSpec } from '../spec.js';

/** Enough for a tree some 200,000 levels deep, where the main thread's stack allows about 1,500. */
const DEEP_STACK_MB = 256;

/** A worker's first argument. Asking Node whether it is the main thread would slow every start. */
export const WORKER_FLAG = '--worker-thread';

/** The worker has the command's arguments too, since they decide which build of the code it loads. */
export function spawnWorker(spec: ProjectSpec): Worker {
  const sea = process.getBuiltinModule('node:sea');
  const script = sea.isSea() ? sea.getAsset('worker', 'utf8') : (process.argv[1] ?? '');
  return new Worker(script, {
    workerData: spec,
    resourceLimits: { stackSizeMb: DEEP_STACK_MB },
    eval: sea.isSea(),
    argv: [WORKER_FLAG, ...process.argv.slice(2)],
  });
}
