// Which thread plans which file. It is in shared memory, since a thread that is planning answers no message.

/** The first file that no thread has claimed, and the first that has not been printed. */
const [UNCLAIMED, WANTED] = [0, 1];
/** How far the threads may run ahead of the output, which bounds the results that wait in memory. */
const MOST_AHEAD = 64;

export class Claims {
  private readonly counters: Int32Array;

  constructor(
    readonly size: number,
    readonly memory = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT),
  ) {
    this.counters = new Int32Array(memory);
  }

  /** Says that the files before `index` are done with. */
  want(index: number): void {
    Atomics.store(this.counters, WANTED, index);
    Atomics.notify(this.counters, WANTED);
  }

  /** For the time before other threads take part. */
  startAt(index: number): void {
    Atomics.store(this.counters, UNCLAIMED, index);
    this.want(index);
  }

  /** The next file, unless there is none or it lies too far ahead. */
  tryNext(): number | undefined {
    for (;;) {
      const next = Atomics.load(this.counters, UNCLAIMED);
      if (next >= Math.min(this.size, Atomics.load(this.counters, WANTED) + MOST_AHEAD)) return undefined;
      if (Atomics.compareExchange(this.counters, UNCLAIMED, next, next + 1) === next) return next;
    }
  }

  /** As `tryNext`, but blocks while the output lags. */
  next(): number | undefined {
    for (;;) {
      const wanted = Atomics.load(this.counters, WANTED);
      const next = this.tryNext();
      if (next !== undefined || Atomics.load(this.counters, UNCLAIMED) >= this.size) return next;
      Atomics.wait(this.counters, WANTED, wanted);
    }
  }
}
