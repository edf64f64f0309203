// How dbt builds a model, then and now.
import type { Build, Header } from '../format.js';
import type { Outcome, PlacedChange } from '../outcome.js';
import type { PlannedFile } from '../planned-file.js';

const TO_SWITCH = 'To hold it to this build, delete the golden file';
const EXCUSES = {
  full: `the model was compiled as a full build, as in a schema that lacks its table, and its golden file holds an incremental run. ${TO_SWITCH}`,
  incremental: `the model was compiled as an incremental run, and its golden file holds a full build. ${TO_SWITCH}`,
};

/**
 * An incremental model has two plans, and the schema decides which is compiled. Its golden file stays with the one that
 * it holds, since otherwise an update in a pull request's schema would end the check of the other.
 */
export function otherBuild(stored: Header, now: Build): Pick<Outcome, 'status' | 'build' | 'excuse'> | undefined {
  if (stored.materialized !== 'incremental' || now.materialized !== 'incremental') return undefined;
  if (Boolean(stored.isFullBuild) === Boolean(now.isFullBuild)) return undefined;
  const build = now.isFullBuild ? 'full' : 'incremental';
  return { status: 'kept', build, excuse: EXCUSES[build] };
}

export const shiftText = (before: string, after: string): string => `materialized as ${before} -> ${after}`;

/** A table and a view of one query have one plan, so the plans alone would not tell. */
export function buildChanges({ materialized: before }: Header, planned: PlannedFile): PlacedChange[] {
  const { materialized, statements } = planned;
  if (before === undefined || materialized === undefined || before === materialized) return [];
  return [{ message: shiftText(before, materialized), regression: false, line: 1, ...statements[0]?.place }];
}
