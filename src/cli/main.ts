import { isatty } from 'node:tty';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { messageOf } from '../session/failure.js';
import { isRecord } from '../support/collections.js';
import { runProgram } from './program.js';
import { NeedsDeepStack, type Status, type Terminal } from './terminal.js';

/** Enough for a tree some 200,000 levels deep, where the main thread's stack allows about 1,500. */
const DEEP_STACK_MB = 256;
const QUIET_MS = 500;

/** Output is held back until a run ends, since the run may have to be repeated. */
interface Run {
  readonly status: Status;
  readonly output: readonly (readonly [stream: 'stdout' | 'stderr', text: string])[];
}

function takesColour(descriptor: number): boolean {
  return isatty(descriptor) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

async function run(argv: readonly string[], input: Terminal['input'], progress: Terminal['progress']): Promise<Run> {
  const output: ['stdout' | 'stderr', string][] = [];
  const status = await runProgram(argv, {
    colour: { out: takesColour(1), err: takesColour(2) },
    isInteractive: isatty(1),
    hasDeepStack: !isMainThread,
    input,
    progress,
    out: (text) => output.push(['stdout', text]),
    err: (text) => output.push(['stderr', text]),
  });
  return { status, output };
}

/** Extensions are functions and cannot cross threads, so the worker starts over from the arguments and the input. */
function runInWorker(argv: readonly string[], input: Uint8Array | undefined): Promise<Run> {
  return new Promise((resolve) => {
    const worker = new Worker(process.argv[1] ?? '', {
      argv: [...argv],
      workerData: { input },
      resourceLimits: { stackSizeMb: DEEP_STACK_MB },
    });
    worker.once('message', resolve);
    // An extension may end the worker before it answers.
    worker.once('exit', () => resolve({ status: 2, output: [] }));
    worker.once('error', (error) =>
      resolve({ status: 2, output: [['stderr', `error[LIMIT_EXCEEDED.MEMORY]: ${messageOf(error)}\n`]] }),
    );
  });
}

async function runOnMainThread(argv: readonly string[]): Promise<Run> {
  let input: Uint8Array | undefined;
  const readInput = async (wait: boolean): Promise<Uint8Array | undefined> => {
    if (wait || !isatty(0)) input ??= await (await import('node:stream/consumers')).buffer(process.stdin);
    return input;
  };
  let shown = false;
  const progress = (text: string): void => {
    if (!isatty(2) || process.uptime() * 1000 < QUIET_MS) return;
    process.stderr.write(`\r${text.slice(0, process.stderr.columns - 1 || 79)}\x1b[K`);
    shown = true;
  };
  try {
    return await run(argv, readInput, progress);
  } catch (error) {
    if (error instanceof NeedsDeepStack) return await runInWorker(argv, input);
    throw error;
  } finally {
    if (shown) process.stderr.write('\r\x1b[K');
  }
}

/** Sets the exit code, and settles once a slow pipe has taken all the output. */
export async function main(argv: readonly string[]): Promise<void> {
  if (!isMainThread) {
    const input = isRecord(workerData) && workerData.input instanceof Uint8Array ? workerData.input : undefined;
    parentPort?.postMessage(
      await run(
        argv,
        async () => input,
        () => {},
      ),
    );
    return;
  }
  const { status, output } = await runOnMainThread(argv);
  process.exitCode = status;
  for (const stream of new Set(output.map(([name]) => name))) {
    process[stream].on('error', (error: NodeJS.ErrnoException) => {
      // A reader such as `head` has seen enough.
      process.exit(error.code === 'EPIPE' ? status : 2);
    });
  }
  await Promise.all(output.map(([stream, text]) => new Promise((written) => process[stream].write(text, written))));
}
