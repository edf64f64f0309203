// A second thread with the same project open, for SQL that is too deep for the main thread's stack.
import type { Worker } from 'node:worker_threads';
import { messageOf } from '../../session/failure.js';
import { SqlError } from '../../support/errors.js';
import type { ProjectSpec } from '../spec.js';
import type { Answer, Job } from './serve.js';
import { spawnWorker } from './spawn.js';

export class DeepWorker {
  private worker: Worker | undefined;

  constructor(private readonly spec: ProjectSpec) {}

  /** One job at a time. If the worker dies, the job fails and the next one gets a new worker. */
  async ask(job: Job): Promise<Answer> {
    this.worker ??= spawnWorker(this.spec);
    const { worker } = this;
    worker.ref();
    try {
      const text = await new Promise<string>((resolve, reject) => {
        worker.once('message', resolve);
        worker.once('error', (error) => reject(new SqlError('LIMIT_EXCEEDED.MEMORY', messageOf(error))));
        worker.once('exit', () => reject(new SqlError('EXTENSION_FAILED', 'An extension ended the worker thread.')));
        worker.postMessage(job);
      });
      return JSON.parse(text);
    } catch (error) {
      this.worker = undefined;
      throw error;
    } finally {
      for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
      worker.unref();
    }
  }
}
