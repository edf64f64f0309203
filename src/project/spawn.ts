// Threads that run the command's own code.
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** A worker's first argument. Asking Node whether it is the main thread would slow every start. */
export const WORKER_FLAG = '--worker-thread';

/** The worker has the command's arguments too, since they decide which build of the code it loads. */
export function spawnWorker(options: WorkerOptions): Worker {
  const sea = process.getBuiltinModule('node:sea');
  const script = sea.isSea() ? sea.getAsset('worker', 'utf8') : (process.argv[1] ?? '');
  return new Worker(script, { ...options, eval: sea.isSea(), argv: [WORKER_FLAG, ...process.argv.slice(2)] });
}
