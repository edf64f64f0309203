// Runs trials, and tells the main thread of each before and after, so that it knows which one hangs.
import { parentPort, workerData } from 'node:worker_threads';
import { Random } from '../generate/random.js';
import { makeTrial } from './trials.js';

const { seed, first, count, folder } = workerData;
for (let number = first; number <= count; number++) {
  const { kind, input, run } = makeTrial(new Random(`${seed}-${number}`), folder);
  parentPort.postMessage({ number, kind, input });
  parentPort.postMessage({ errors: (await run()).map(({ condition, message }) => ({ condition, message })) });
}
