// Golden files that no planned file has: obsolete ones, those of renamed files, and those that must be left alone.
import { basename } from 'node:path';
import { otherBuild } from './dbt/builds.js';
import { bodyText, type Facts } from './format.js';
import type { Fate, GoldenSet, Member } from './golden-set.js';
import type { Judge, Verdict } from './judge.js';
import type { Outcome } from './outcome.js';
import { ALIKE, pairAlike, pairEqual, traitsOf } from './pairing.js';
import type { PlannedFile } from './planned-file.js';
import { readStored } from './store.js';

export interface Leftover {
  readonly member: Member;
  readonly fate: Fate;
}

const EXCUSES: Readonly<Record<Fate, string>> = {
  present: 'it is read as a schema, or under another name',
  uncompiled: 'its dbt model is not compiled',
  moved: 'its dbt model has moved, and has no plan yet',
  unreachable: 'its SQL file cannot be reached',
  gone: 'its SQL file is not here, but the golden file does not name this project. If it is obsolete, delete it by hand',
};

const NO_CHANGES: Pick<Outcome, 'changes' | 'diff'> = {};

export function leftoversOf(
  members: readonly Member[],
  judged: ReadonlyMap<PlannedFile, Verdict>,
  set: GoldenSet,
): Leftover[] {
  const taken = new Set(Array.from(judged.keys(), ({ file }) => set.goldenOf(file)));
  const planned = [...judged].filter(([, { outcome }]) => outcome.status !== 'error');
  const models = new Set(planned.map(([{ file }]) => set.dbt.at(file)?.node?.id));
  return members
    .filter(({ golden }) => !taken.has(golden))
    .map((member) => {
      const fate = set.fateOf(member.file, member.model);
      return { member, fate: fate === 'moved' && models.has(member.model) ? 'gone' : fate };
    });
}

/** Obsolete only when it is known to be this project's, and its source is known to be gone. */
export function leftoverOutcome({ member: { file, golden, isOurs }, fate }: Leftover): Outcome {
  if (fate === 'gone' && isOurs) return { version: 1, file, golden, status: 'obsolete' };
  return { version: 1, file, golden, status: 'kept', excuse: EXCUSES[fate] };
}

interface Candidate {
  readonly file: string;
  readonly model: string | undefined;
  readonly statements: readonly Facts[];
}

/** By dbt's id, then by equal plans, then by the most alike. */
function successors<A extends Candidate, B extends Candidate>(
  before: readonly A[],
  after: readonly B[],
): (readonly [A, B])[] {
  const byModel = pairEqual(before, after, ({ model }) => model);
  const byPlan = pairEqual(byModel.gone, byModel.added, ({ statements }) => bodyText(statements));
  const traits = ({ file, statements }: Candidate): Set<string> => traitsOf(statements).add(`file ${basename(file)}`);
  return [byModel, byPlan, pairAlike(byPlan.gone, byPlan.added, traits, ALIKE)].flatMap(({ pairs }) => pairs);
}

/** A file with no golden file is compared with that of a vanished file which it resembles. */
export function withRenames(
  judged: ReadonlyMap<PlannedFile, Verdict>,
  leftovers: readonly Leftover[],
  set: GoldenSet,
  judge: Judge,
): Map<PlannedFile, Verdict> {
  const newcomers = [...judged]
    .filter(([, { outcome }]) => outcome.status === 'missing' && !outcome.excuse)
    .map(([planned]) => ({ ...planned, planned, model: set.dbt.at(planned.file)?.node?.id }));
  const vanished = (newcomers.length > 0 ? leftovers : []).flatMap(({ member, fate }) => {
    const stored = fate === 'gone' ? readStored(member.golden) : undefined;
    return stored ? { ...member, stored, statements: stored.statements } : [];
  });
  const earlier = new Map(successors(vanished, newcomers).map(([old, { planned }]) => [planned, old]));
  const compared = (planned: PlannedFile, verdict: Verdict): Verdict => {
    const old = earlier.get(planned);
    if (!old) return verdict;
    const { changes, diff } = otherBuild(old.stored, planned)
      ? NO_CHANGES
      : judge.against(old.stored, old.golden, planned);
    return { ...verdict, outcome: { ...verdict.outcome, renamedFrom: old.file, ...(changes && { changes }), diff } };
  };
  return new Map(Array.from(judged, ([planned, verdict]) => [planned, compared(planned, verdict)]));
}
