// What `check` finds out about each file. docs/result.schema.json describes the same.
import type { ErrorResult, Finding } from '../report/result.js';

export interface PlacedChange {
  readonly message: string;
  readonly regression: boolean;
  /** Given when the CTE concerned stands in another dbt model. */
  readonly file?: string;
  /** Of the CTE concerned, or else of the statement. */
  readonly line: number;
  readonly cell?: number | undefined;
  /** The size of the table concerned, or else of the statement's largest. Absent when unknown. */
  readonly bytes?: number | undefined;
}

/** One line of `check --format json`. */
export interface Outcome {
  readonly version: 1;
  readonly file: string;
  /** dbt's unique id. `file` is then the model's source. */
  readonly model?: string;
  readonly golden?: string;
  /** As it was before any update. `kept`: the golden file was not compared, and is not known to be obsolete. */
  readonly status: 'match' | 'differs' | 'missing' | 'obsolete' | 'kept' | 'error';
  /** The file had this name before, and is compared with the golden file of that name. */
  readonly renamedFrom?: string;
  /** The format of the golden file, when that is not the newest. */
  readonly format?: number;
  /** The Spark that the golden file was made on, when that is not the chosen one. Only more work then fails. */
  readonly spark?: string;
  /** How an incremental model was compiled, when its golden file holds the other build. */
  readonly build?: 'full' | 'incremental';
  /** Why this does not fail the check. */
  readonly excuse?: string;
  readonly changes?: readonly PlacedChange[];
  readonly diff?: string | undefined;
  /** Those that --fail-on names. */
  readonly findings?: readonly Finding[];
  readonly errors?: readonly ErrorResult[];
  readonly assumptions?: readonly { readonly message: string }[];
  /** The golden file was written or removed. */
  readonly updated?: boolean;
}

export interface CheckRun {
  readonly outcomes: readonly Outcome[];
  /** What is assumed of the run as a whole. */
  readonly assumptions: readonly string[];
  readonly skipped: readonly { readonly file: string; readonly reason: string }[];
  readonly update: boolean;
  readonly regressionsOnly: boolean;
  /** The version that the files were planned as. */
  readonly spark: string;
  /** Where the golden files were looked for. */
  readonly folder: string;
}

export function failed(file: string, errors: readonly ErrorResult[]): Outcome {
  return { version: 1, file, status: 'error', errors };
}

export const regresses = ({ changes = [] }: Outcome): boolean => changes.some((change) => change.regression);

export const wasCompared = ({ status, renamedFrom }: Outcome): boolean =>
  status === 'match' || status === 'differs' || renamedFrom !== undefined;

/** Whether --update would change the golden file for more than its format. */
export function isOutOfDate({ status, updated }: Outcome): boolean {
  return !updated && (status === 'differs' || status === 'missing' || status === 'obsolete');
}

/** Whether any difference fails, and not only more work. Each release spells its plans in its own way. */
export const isHeldToText = ({ spark }: Outcome, { regressionsOnly }: CheckRun): boolean => !regressionsOnly && !spark;

/** Whether the golden file is out of date in a way that fails the check. */
export function isFailure(outcome: Outcome, run: CheckRun): boolean {
  return isOutOfDate(outcome) && !outcome.excuse && (isHeldToText(outcome, run) || regresses(outcome));
}

/** A guard that saw nothing has not passed. */
export function comparedNothing({ outcomes, regressionsOnly, update }: CheckRun): boolean {
  const isSeen = outcomes.some((outcome) => wasCompared(outcome) || outcome.build || outcome.changes);
  return regressionsOnly && !update && !isSeen && outcomes.some(({ status }) => status !== 'error');
}

export function exitStatus(run: CheckRun): 0 | 1 | 2 {
  const counted = run.outcomes.filter(({ excuse }) => !excuse);
  if (comparedNothing(run) || counted.some(({ status }) => status === 'error')) return 2;
  return run.outcomes.some((outcome) => isFailure(outcome, run) || outcome.findings?.length) ? 1 : 0;
}
