import { isMainThread } from 'node:worker_threads';
import { WORKER_FLAG } from '../project/spawn.js';
import { serve } from '../project/worker.js';
import { ProcessTerminal } from './process-terminal.js';
import { runProgram } from './program.js';

/** Sets the exit code, and settles once all the output is written. In a worker, it serves the main thread. */
export async function main(argv: readonly string[]): Promise<void> {
  if (argv[0] === WORKER_FLAG && !isMainThread) return serve();
  const terminal = new ProcessTerminal();
  process.exitCode = await runProgram(argv, terminal);
  await terminal.finish();
  const { failure } = terminal;
  if (!failure || failure.code === 'EPIPE') return;
  process.exitCode = 2;
  const message = `error[FAILED_WRITE_FILE]: The output cannot be written: ${failure.message}\n`;
  await new Promise((written) => process.stderr.on('error', written).write(message, written));
}
