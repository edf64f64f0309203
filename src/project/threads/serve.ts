// The side of a worker. Extensions are functions and cannot cross threads, so it opens the project for itself.
import { parentPort, workerData } from 'node:worker_threads';
import type { Result } from '../../report/result.js';
import type { ExplainOptions } from '../../session/environment.js';
import { completed, projectFile } from '../project-file.js';
import { surveyProject } from '../survey.js';
import { Workspace } from '../workspace.js';
import { Claims } from './claims.js';

/** Has one answer. */
export type Job =
  | { readonly kind: 'schema' | 'survey' }
  | { readonly kind: 'explain'; readonly index: number; readonly options: ExplainOptions };

export interface Answer {
  readonly results: readonly Result[];
  readonly ddl?: string;
}

/** To plan the file `first`, and then whichever are unclaimed. Each is sent as a `Delivery`. */
export interface Share {
  readonly kind: 'share';
  readonly names: readonly string[];
  readonly first: number;
  readonly claims: SharedArrayBuffer;
  readonly options: ExplainOptions;
}

export interface Delivery {
  readonly index: number;
  readonly json: string;
}

async function answer(job: Job, workspace: Workspace): Promise<Answer> {
  if (job.kind === 'explain') return completed(await projectFile(workspace, job.index, job.options));
  if (job.kind === 'schema') return { results: workspace.schemaFailures };
  const { ddl, failures } = await surveyProject(workspace);
  return { results: failures, ddl };
}

async function share({ names, first, options, ...job }: Share, workspace: Workspace): Promise<void> {
  const { inputs } = workspace.found;
  const isSame = inputs.length === names.length && inputs.every(({ name }, index) => name === names[index]);
  if (!isSame || workspace.schemaFailures.length > 0) throw new Error('The files have changed during the run.');
  const claims = new Claims(names.length, job.claims);
  for (let index: number | undefined = first; index !== undefined; index = claims.next()) {
    const json = JSON.stringify(await completed(await projectFile(workspace, index, options)));
    parentPort?.postMessage({ index, json } satisfies Delivery);
  }
}

/** Never settles. Results go as text, since the main thread parses JSON without recursion, unlike a cloned object. */
export async function serve(): Promise<void> {
  const workspace = await Workspace.open(workerData);
  parentPort?.on('message', async (job: Job | Share) => {
    if (job.kind === 'share') await share(job, workspace);
    else parentPort?.postMessage(JSON.stringify(await answer(job, workspace)));
  });
  await new Promise(() => {});
}
