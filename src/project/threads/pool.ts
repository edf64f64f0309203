// Workers that plan files ahead of the main thread, which plans too, and takes them all in order.
import { statSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { ExplainOptions } from '../../session/environment.js';
import { completed, type ProjectFile } from '../project-file.js';
import type { ProjectSpec } from '../spec.js';
import { Claims } from './claims.js';
import type { Delivery, Share } from './serve.js';
import { spawnWorker } from './spawn.js';

const MOST_THREADS = 8;
const BYTES_PER_THREAD = 2 ** 30;

/** How many threads this machine, or this container, has room for. */
function roomForThreads(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.min(MOST_THREADS, availableParallelism(), Math.floor(memory / BYTES_PER_THREAD));
}

/** A pipe, such as the shell's `<(…)`, can be read only once. */
function isPipe(path: string): boolean {
  try {
    const found = statSync(path);
    return !found.isFile() && !found.isDirectory();
  } catch {
    return false;
  }
}

/** An extension may keep state, and expects to hear of the statements in order. */
function canShare({ extensions, paths, schema }: ProjectSpec): boolean {
  return extensions.length === 0 && ![...paths, ...schema].some(isPipe);
}

export interface PoolWork {
  readonly spec: ProjectSpec;
  readonly options: ExplainOptions;
  /** Of all the files. */
  readonly names: readonly string[];
  /** Plans a file on the main thread. */
  plan(index: number): Promise<ProjectFile>;
}

export class Pool {
  private readonly claims: Claims;
  private readonly workers: Worker[] = [];
  private readonly ready = new Map<number, () => ProjectFile>();
  /** The file that the main thread has claimed and not yet begun. */
  private own: number | undefined;
  private readonly mostThreads: number;
  private threads = 1;
  private isClosed = false;
  private wake = (): void => {};

  /** `first` is the first file that is still to be planned. */
  constructor(
    private readonly work: PoolWork,
    first: number,
  ) {
    this.claims = new Claims(work.names.length);
    this.claims.startAt(first);
    this.own = this.claims.tryNext();
    this.mostThreads = canShare(work.spec) ? (work.spec.jobs ?? roomForThreads()) : 1;
  }

  /** Adds workers until this many threads plan, the main one among them, or the machine has no room for more. */
  growTo(threads: number): void {
    for (; this.threads < Math.min(threads, this.mostThreads) && !this.isClosed; this.threads++) this.hire();
  }

  /** To be called for each index in turn. */
  async fileAt(index: number): Promise<ProjectFile> {
    this.claims.want(index);
    for (;;) {
      // Deliveries arrive only between turns of the event loop.
      if (!this.ready.has(index)) await setImmediate();
      const found = this.ready.get(index);
      this.ready.delete(index);
      if (found) return found();
      const own = this.isClosed ? index : (this.own ?? this.claims.tryNext());
      this.own = undefined;
      if (own === index) return this.work.plan(index);
      if (own === undefined) await new Promise<void>((wake) => (this.wake = wake));
      else {
        const file = await completed(await this.work.plan(own));
        this.ready.set(own, () => file);
      }
    }
  }

  /** The main thread plans what is left, and so it meets and reports whatever ended a worker. */
  close(): void {
    this.isClosed = true;
    for (const worker of this.workers.splice(0)) void worker.terminate();
    this.wake();
  }

  private hire(): void {
    const { spec, options, names } = this.work;
    const first = this.claims.tryNext();
    if (first === undefined) return;
    const worker = spawnWorker(spec);
    this.workers.push(worker);
    worker.on('message', ({ index, json }: Delivery) => {
      this.ready.set(index, () => JSON.parse(json));
      this.wake();
    });
    worker.on('error', () => this.close());
    worker.on('exit', () => this.close());
    worker.postMessage({ kind: 'share', names, first, claims: this.claims.memory, options } satisfies Share);
  }
}
