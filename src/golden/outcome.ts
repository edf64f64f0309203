// Compares SQL files with their golden files.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { ErrorResult, Finding, FindingRule, Result } from '../report/result.js';
import { errorResult } from '../session/failure.js';
import { distinctBy } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { changesBetween } from './changes.js';
import { factsOf, goldenText, labelledCtes } from './format.js';
import type { GoldenStore } from './store.js';

export interface PlacedChange {
  readonly message: string;
  readonly regression: boolean;
  /** Of the CTE concerned, or else of the statement. */
  readonly line: number;
}

/** One line of `check --format json`. docs/result.schema.json describes the same. */
export interface Outcome {
  readonly version: 1;
  readonly file: string;
  readonly golden?: string;
  readonly status: 'match' | 'differs' | 'missing' | 'obsolete' | 'error';
  readonly changes?: readonly PlacedChange[];
  readonly diff?: string | undefined;
  /** Those that --fail-on names. */
  readonly findings?: readonly Finding[];
  readonly errors?: readonly ErrorResult[];
  /** The golden file was written or removed. */
  readonly updated?: boolean;
}

export interface ExplainedFile {
  readonly file: string;
  readonly results: readonly Result[];
}

export interface CheckOptions {
  readonly update: boolean;
  readonly failOn: readonly FindingRule[];
}

/** Finding a diff takes time quadratic in its length, and nobody reads one this long. */
const MAX_CHANGED_LINES = 2000;

export function failed(file: string, errors: readonly ErrorResult[]): Outcome {
  return { version: 1, file, status: 'error', errors };
}

function placedChanges(before: string, after: string, results: readonly Result[]): PlacedChange[] {
  const labelled = results.map(labelledCtes);
  return changesBetween(factsOf(before), factsOf(after)).map(({ message, regression, cte, statement }) => {
    const index =
      statement ??
      Math.max(
        0,
        labelled.findLastIndex((ctes) => ctes.has(cte ?? '')),
      );
    const place = labelled[index]?.get(cte ?? '');
    return { message, regression, line: (place && !place.file ? place.line : results[index]?.line) ?? 1 };
  });
}

function compare({ file, results }: ExplainedFile, store: GoldenStore, { update, failOn }: CheckOptions): Outcome {
  const errors = results.flatMap((result) => result.error ?? []);
  if (errors.length > 0) return failed(file, errors);
  const golden = store.pathFor(file);
  const findings = results.flatMap((result) => result.findings ?? []).filter(({ rule }) => failOn.includes(rule));
  const [before, after] = [store.read(golden), goldenText(results)];
  const outcome: Outcome = { version: 1, file, golden, status: 'match', findings };
  if (before === after) return outcome;
  if (update) store.write(golden, after);
  if (before === undefined) return { ...outcome, status: 'missing', updated: update };
  const diff = createTwoFilesPatch(golden, file, before, after, undefined, undefined, {
    maxEditLength: MAX_CHANGED_LINES,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return { ...outcome, status: 'differs', changes: placedChanges(before, after, results), diff, updated: update };
}

/** One file's failure must not stop the others. */
function guarded(file: string, action: () => Outcome): Outcome {
  try {
    return action();
  } catch (error) {
    return failed(file, [errorResult(error)]);
  }
}

function isOurs(golden: string, store: GoldenStore): boolean {
  try {
    return store.read(golden) !== undefined;
  } catch (error) {
    if (error instanceof SqlError) return false;
    throw error;
  }
}

/** `folders` are searched for obsolete golden files: those whose SQL is gone, or has no statement to explain. */
export function checkFiles(
  files: readonly ExplainedFile[],
  folders: readonly string[],
  store: GoldenStore,
  options: CheckOptions,
): Outcome[] {
  const owners = new Map<string, string>();
  const current = files
    .filter(({ results }) => results.length > 0)
    .map((explained) =>
      guarded(explained.file, () => {
        const golden = store.pathFor(explained.file);
        const owner = owners.get(golden);
        if (owner) throw new SqlError('GOLDEN_FILE_CONFLICT', `${owner} and ${explained.file} would share ${golden}.`);
        owners.set(golden, explained.file);
        return compare(explained, store, options);
      }),
    );
  const read = new Set(files.map(({ file }) => resolve(file)));
  const candidates = distinctBy(
    folders.flatMap((folder) => store.candidatesUnder(folder)),
    ({ golden }) => golden,
  );
  const obsolete = candidates
    .filter(
      ({ golden, file }) =>
        !owners.has(golden) && (read.has(resolve(file)) || !existsSync(file)) && isOurs(golden, store),
    )
    .map(({ golden, file }) =>
      guarded(file, () => {
        if (options.update) store.remove(golden);
        return { version: 1, file, golden, status: 'obsolete', updated: options.update };
      }),
    );
  return [...current, ...obsolete];
}

/** Whether the golden file is out of date in a way that fails the check. */
export function isFailure({ status, changes = [], updated }: Outcome, regressionsOnly: boolean): boolean {
  if (updated || status === 'match' || status === 'error') return false;
  return !regressionsOnly || changes.some((change) => change.regression);
}
