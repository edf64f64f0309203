// What a run learns of one file, on whichever thread it is planned.
import { type Place, placeAt } from '../report/place.js';
import type { Result } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import { at } from '../support/collections.js';
import type { Step } from '../syntax/script.js';
import type { Workspace } from './workspace.js';

/** SQL that is there and was not read: a file, a folder, or one place in a file. */
export interface Skipped extends Place {
  readonly reason: string;
}

export interface ProjectFile<Results = AsyncIterable<Result> | Iterable<Result>> {
  readonly name: string;
  /** False for a program or notebook in which no SQL can be read. */
  readonly holdsSql: boolean;
  readonly skipped: readonly Skipped[];
  /** Unless the file was planned ahead, each statement is planned when its result is asked for. */
  readonly results: Results;
}

const isSql = (step: Step): boolean => step.kind === 'sql' || (step.kind === 'frame' && step.query !== undefined);

export async function projectFile(
  workspace: Workspace,
  index: number,
  options: ExplainOptions,
): Promise<ProjectFile<Iterable<Result>>> {
  const input = at(workspace.found.inputs, index);
  const { steps, results } = await workspace.explain(input, options);
  const unread = (steps ?? []).flatMap((step) =>
    step.kind === 'unread' ? [{ ...placeAt(step.span), reason: step.reason }] : [],
  );
  const holdsSql = steps?.some(isSql) ?? true;
  const isSilent = !holdsSql && !input.found && unread.length === 0;
  const skipped = isSilent ? [{ file: input.name, reason: 'no SQL was found in it' }] : unread;
  return { name: input.name, holdsSql, skipped, results };
}

/** The file with all its statements planned. */
export async function completed(file: ProjectFile): Promise<ProjectFile<Result[]>> {
  const results: Result[] = [];
  for await (const result of file.results) results.push(result);
  return { ...file, results };
}
