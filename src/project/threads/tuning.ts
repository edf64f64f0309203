// V8's flags, which hold for the whole process. While any is changed, V8 refuses every code cache, Node's own too.
import { setFlagsFromString } from 'node:v8';

/** In a run of a second or so, the baseline compiler and inlining each cost more than they save. */
export function tuneForShortRun(): void {
  setFlagsFromString('--no-sparkplug --no-turbo-inlining');
}

/** Back to V8's defaults, for a long run on one thread. */
export function tuneForLongRun(): void {
  setFlagsFromString('--sparkplug --turbo-inlining');
}

/** With every core planning, V8's optimizer takes its time from them, so it is kept to the hottest code. */
export function tuneForThreads(): void {
  // Node 22 has no such budget, and V8 complains of a flag that it does not know.
  const isOld = Number.parseInt(process.versions.v8, 10) < 12;
  setFlagsFromString(`--sparkplug --no-turbo-inlining${isOld ? ' --interrupt-budget=1000000' : ''}`);
}
