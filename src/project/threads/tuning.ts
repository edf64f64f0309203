// V8's flags, which hold for the whole process. While any is changed, V8 refuses every code cache, Node's own too.
// Inlining is always off: with it, the optimizer falls behind, and the planner waits longer for its code than it gains.
import { setFlagsFromString } from 'node:v8';

/** In a run of a tenth of a second, the baseline compiler costs more than it saves. */
export function tuneForShortRun(): void {
  setFlagsFromString('--no-sparkplug --no-turbo-inlining');
}

export function tuneForLongRun(): void {
  setFlagsFromString('--sparkplug');
}

/** With every core planning, V8's optimizer takes its time from them, so it is kept to the hottest code. */
export function tuneForThreads(): void {
  // Node 22 has no such budget, and V8 complains of a flag that it does not know.
  const isOld = Number.parseInt(process.versions.v8, 10) < 12;
  setFlagsFromString(`--sparkplug${isOld ? ' --interrupt-budget=1000000' : ''}`);
}
