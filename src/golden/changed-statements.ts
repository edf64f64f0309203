// The statements that `check` has something to say of, planned once more for a picture of before and after.
import type { Project } from '../project/project.js';
import type { Result } from '../report/result.js';
import { pairChanged, vouchedText } from './compare.js';
import { snapshotById } from './dbt/identities.js';
import type { Facts, Golden } from './format.js';
import type { GoldenSet } from './golden-set.js';
import type { Judge } from './judge.js';
import type { Outcome } from './outcome.js';
import { pairEqual } from './pairing.js';
import { type Snapshot, snapshotOf } from './snapshot.js';

export interface ChangedStatement {
  /** That of its outcome. */
  readonly file: string;
  /** Absent for a new statement. */
  readonly before: Facts | undefined;
  readonly after: Result;
  /** What the golden file would hold of `after`. */
  readonly now: Facts;
}

/** Where no plan changed, the outcome is about findings, and those may be in any statement. */
function changedIn(
  file: string,
  stored: Golden | undefined,
  resultOf: ReadonlyMap<Snapshot, Result>,
): ChangedStatement[] {
  const snapshots = [...resultOf.keys()];
  const same = stored && pairEqual(stored.statements, snapshots, (facts) => vouchedText(facts));
  const earlier = new Map(same && pairChanged(same.gone, same.added).pairs.map(([old, now]) => [now, old]));
  const isShown = same?.added.length ? new Set(same.added) : new Set(snapshots);
  return [...resultOf].flatMap(([snapshot, after]) =>
    isShown.has(snapshot) || after.findings?.length
      ? { file, before: earlier.get(snapshot), after, now: snapshot }
      : [],
  );
}

/** This reads the golden files, so it must come before they are updated. */
export async function* changedStatements(
  project: Project,
  outcomes: readonly Outcome[],
  set: GoldenSet,
  judge: Judge,
  progress: (text: string) => void,
): AsyncGenerator<ChangedStatement> {
  const told = outcomes.filter(
    ({ status, changes, findings }) => status === 'differs' || changes?.length || findings?.length,
  );
  const byFile = new Map(told.map((outcome) => [outcome.file, outcome]));
  if (byFile.size === 0) return;
  for await (const { name, results } of project.explain({ stable: true, drawing: true }, progress)) {
    const outcome = byFile.get(name);
    if (!outcome) continue;
    const [planned, manifest] = [new Map<Snapshot, Result>(), set.dbt.at(name)?.project?.manifest];
    for await (const result of results)
      if (!result.error) planned.set(snapshotById(snapshotOf(result), manifest), result);
    yield* changedIn(set.nameOf(name), judge.readableFor(outcome.renamedFrom ?? name), planned);
  }
}
