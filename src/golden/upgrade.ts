// Format 1 files hold less than is read now: the plain SQL of `.sql` files, each planned alone, at one moment,
// over tables of plain files. A file that fails against one is planned again in that way, so that an upgrade alone fails
// nobody's build.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Project } from '../project/project.js';
import type { ProjectSpec } from '../project/spec.js';
import type { Golden } from './format.js';
import type { GoldenSet } from './golden-set.js';
import type { Judge, Verdict } from './judge.js';
import type { Outcome } from './outcome.js';
import { type PlannedFile, planFiles } from './planned-file.js';
import { findingText } from './snapshot.js';
import { readStored } from './store.js';

const NEWLY_READ = 'its SQL was not read when the golden files were written';
const SEES_MORE =
  'the plan now takes in more than its golden file was made from: other files, other cells, the dbt project, table formats or the clock';

const newlyRead = ({ findings, ...outcome }: Outcome): Outcome => ({ ...outcome, excuse: NEWLY_READ });

function againstFormat1(
  outcome: Outcome,
  golden: string,
  stored: Golden,
  asBefore: PlannedFile,
  judge: Judge,
): Outcome {
  const then = asBefore.errors.length > 0 ? undefined : judge.against(stored, golden, asBefore);
  const passes = then?.status === 'match' || then?.excuse !== undefined;
  if (outcome.status === 'error') return passes ? { ...outcome, golden, format: 1, excuse: SEES_MORE } : outcome;
  const { changes = [], diff, excuse, ...rest } = outcome;
  if (!then) return outcome;
  if (then.status !== 'match' || changes.length === 0) return { ...rest, ...then };
  return {
    ...outcome,
    changes: changes.map(({ bytes, ...change }) => ({ ...change, regression: false })),
    excuse: SEES_MORE,
  };
}

/** Where the SQL is as it was, --fail-on takes only the findings that the golden file has too. */
function withOldFindings(outcome: Outcome, { statements }: Golden): Outcome {
  if (!outcome.findings || (outcome.status !== 'match' && !outcome.excuse)) return outcome;
  const old = new Set(statements.flatMap(({ findings }) => findings));
  return { ...outcome, findings: outcome.findings.filter((finding) => old.has(findingText(finding))) };
}

export async function excusingUpgrade(
  verdicts: ReadonlyMap<PlannedFile, Verdict>,
  spec: ProjectSpec,
  set: GoldenSet,
  judge: Judge,
  progress: (text: string) => void,
): Promise<ReadonlyMap<PlannedFile, Verdict>> {
  const isSettled = ({ outcome }: Verdict): boolean => outcome.status === 'match' && outcome.format === undefined;
  if ([...verdicts.values()].every(isSettled)) return verdicts;
  const old = set.members.filter(({ format }) => format === 1);
  const oldGoldens = new Set(old.map(({ golden }) => golden));
  // One that is left over from a deleted file or another project says nothing of this one's.
  const isUnmigrated =
    old.some(({ file }) => existsSync(file)) || [...verdicts.values()].some(({ outcome }) => outcome.format === 1);
  if (!isUnmigrated) return verdicts;

  const named = new Set(spec.paths.map((path) => resolve(path)));
  const isNewKind = (file: string): boolean =>
    (!/\.sql$/i.test(file) || set.dbt.at(file)?.node?.type === 'snapshot') && !named.has(resolve(file));
  const doubtful = new Set(
    [...verdicts].flatMap(([{ file }, { outcome }]) => {
      const golden = set.goldenOf(file);
      return (existsSync(golden) ? oldGoldens.has(golden) && outcome.status !== 'match' : !isNewKind(file)) ? file : [];
    }),
  );
  const isolated = doubtful.size > 0 && (await Project.open({ ...spec, isolated: true }));
  const replanned = isolated
    ? await planFiles(isolated, set.dbt, { foldClock: true }, progress, (file) => doubtful.has(file))
    : [];
  const earlier = new Map(replanned.map((planned) => [planned.file, planned]));

  const reconsidered = ({ file, errors }: PlannedFile, outcome: Outcome): Outcome => {
    const [golden, asBefore] = [set.goldenOf(file), earlier.get(file)];
    // The fault is the golden file's.
    if (outcome.status === 'error' && outcome.errors !== errors) return outcome;
    if (!existsSync(golden))
      return isNewKind(file) || (asBefore && asBefore.statements.length + asBefore.errors.length === 0)
        ? newlyRead(outcome)
        : outcome;
    const stored = oldGoldens.has(golden) ? readStored(golden) : undefined;
    if (!stored) return outcome;
    return withOldFindings(asBefore ? againstFormat1(outcome, golden, stored, asBefore, judge) : outcome, stored);
  };
  return new Map(
    Array.from(verdicts, ([planned, verdict]) => [
      planned,
      { ...verdict, outcome: reconsidered(planned, verdict.outcome) },
    ]),
  );
}
