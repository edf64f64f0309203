// When a run is long enough for other threads to pay.

/** Before this, V8 is still warming up, and the files so far say little about the rest. */
const WARM_MS = 700;
/** A new thread starts cold, and takes a core from V8's compilers, so it needs this much work of its own. */
const MS_PER_THREAD = 1500;

export class Pace {
  private readonly start = Date.now();

  /** `openingMs` is what opening the project took, which every thread repeats. `jobs` is the user's own choice. */
  constructor(
    private readonly size: number,
    private readonly openingMs: number,
    private readonly jobs: number | undefined,
  ) {}

  /** The threads that the remaining files are worth, once `done` files are planned. */
  threadsWorth(done: number): number {
    if (this.jobs !== undefined && this.jobs > 1) return this.jobs;
    const elapsed = Date.now() - this.start;
    if (elapsed < WARM_MS || done === 0) return 1;
    return Math.floor(((elapsed / done) * (this.size - done)) / (MS_PER_THREAD + this.openingMs));
  }
}
