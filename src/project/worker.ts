// A second thread with the same project open, for SQL that is too deep for the main thread's stack.
import { parentPort, type Worker, workerData } from 'node:worker_threads';
import type { Result } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import { messageOf } from '../session/failure.js';
import { at } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { spawnWorker } from './spawn.js';
import type { ProjectSpec } from './spec.js';
import { surveyProject } from './survey.js';
import { Workspace } from './workspace.js';

/** Enough for a tree some 200,000 levels deep, where the main thread's stack allows about 1,500. */
const DEEP_STACK_MB = 256;

type Job =
  | { readonly kind: 'schema' | 'survey' }
  | { readonly kind: 'explain'; readonly index: number; readonly options: ExplainOptions };

interface Answer {
  readonly results: readonly Result[];
  readonly ddl?: string;
}

async function answer(job: Job, workspace: Workspace): Promise<Answer> {
  if (job.kind === 'explain') {
    const { results } = await workspace.explain(at(workspace.found.inputs, job.index), job.options);
    return { results: [...results] };
  }
  if (job.kind === 'schema') return { results: workspace.schemaFailures };
  const { ddl, failures } = await surveyProject(workspace);
  return { results: failures, ddl };
}

/** Extensions are functions and cannot cross threads, so the worker opens the project for itself. Never settles. */
export async function serve(): Promise<void> {
  const workspace = await Workspace.open(workerData);
  // As text, since the main thread parses JSON without recursion, which it cannot do for a cloned object.
  parentPort?.on('message', async (job: Job) => parentPort?.postMessage(JSON.stringify(await answer(job, workspace))));
  await new Promise(() => {});
}

export class DeepWorker {
  private worker: Worker | undefined;

  constructor(private readonly spec: ProjectSpec) {}

  /** One job at a time. If the worker dies, the job fails and the next one gets a new worker. */
  async ask(job: Job): Promise<Answer> {
    this.worker ??= spawnWorker({
      workerData: this.spec,
      resourceLimits: { stackSizeMb: DEEP_STACK_MB },
    });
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
