// V8's flags, which hold for the whole process. While any is changed, V8 refuses every code cache, Node's own too.
import { setFlagsFromString } from 'node:v8';

/** In a run of a second or so, the baseline compiler and inlining each cost more than they save. */
export function tuneForShortRun(): void {
  setFlagsFromString('--no-sparkplug --no-turbo-inlining');
}

/** Back to V8's defaults. */
export function tuneForLongRun(): void {
  setFlagsFromString('--sparkplug --turbo-inlining');
}
