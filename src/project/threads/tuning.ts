// V8's flags, which hold for the whole process. While any is changed, V8 refuses every code cache, Node's own too.
import { setFlagsFromString } from 'node:v8';

/** Only the bundled command, which has its process to itself, starts so. */
let isTunedShort = false;

/** In a run of a tenth of a second, the baseline compiler and inlining each cost more than they save. */
export function tuneForShortRun(): void {
  isTunedShort = true;
  setFlagsFromString('--no-sparkplug --no-turbo-inlining');
}

/**
 * The planner has thousands of warm functions and few hot ones. Left alone, V8's optimizer falls seconds behind and takes
 * a core from the threads, so it is kept to the hottest code, and inlines only small functions.
 */
export function tuneForLongRun(): void {
  if (!isTunedShort) return;
  isTunedShort = false;
  // Node 22 has no such budget, and V8 complains of a flag that it does not know.
  const isOld = Number.parseInt(process.versions.v8, 10) < 12;
  const inlining = '--turbo-inlining --max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=100';
  setFlagsFromString(`--sparkplug ${inlining}${isOld ? ' --interrupt-budget=400000' : ''}`);
}
