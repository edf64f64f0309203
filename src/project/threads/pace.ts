// When a run is long enough for other threads to pay.

/** Before this, the files so far say little about the rest, which are taken to be of the usual size. */
const WARM_MS = 500;
const USUAL_FILE_MS = 25;
/** A new thread starts cold, so it needs this much work of its own. */
const MS_PER_THREAD = 1000;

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
    const perFile = elapsed < WARM_MS || done === 0 ? USUAL_FILE_MS : elapsed / done;
    return Math.floor((perFile * (this.size - done)) / (MS_PER_THREAD + this.openingMs));
  }
}
