import { isMainThread } from 'node:worker_threads';
import { WORKER_FLAG } from '../project/threads/spawn.js';
import { tuneForShortRun } from '../project/threads/tuning.js';
import { ProcessTerminal } from './process-terminal.js';
import { runProgram } from './program.js';

/** Sets the exit code, and settles once all the output is written. In a worker, it serves the main thread. */
export async function main(argv: readonly string[]): Promise<void> {
  if (argv[0] === WORKER_FLAG && !isMainThread) return (await import('../project/threads/serve.js')).serve();
  const terminal = new ProcessTerminal();
  process.exitCode = await runProgram(argv, terminal);
  await terminal.finish();
  const { failure } = terminal;
  if (!failure || failure.code === 'EPIPE') return;
  process.exitCode = 2;
  const message = `error[FAILED_WRITE_FILE]: The output cannot be written: ${failure.message}\n`;
  await new Promise((written) => process.stderr.on('error', written).write(message, written));
}

/** For the bundled command, which is a process of its own and has no extensions whose work might be pending. */
export async function runAndExit(argv: readonly string[]): Promise<void> {
  // The flags are the main thread's to choose, now that the code is loaded.
  if (argv[0] !== WORKER_FLAG) tuneForShortRun();
  await main(argv);
  // Once the output is written, there is no use in waiting for the garbage collection that V8 has scheduled.
  process.exit();
}

export { rehearse } from './rehearsal.js';
