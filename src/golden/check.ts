// Compares a project with its golden files, and brings them up to date.
import { Project } from '../project/project.js';
import type { ProjectSpec } from '../project/spec.js';
import type { FindingRule } from '../report/result.js';
import { errorResult } from '../session/failure.js';
import { SqlError } from '../support/errors.js';
import { profileNamed } from '../support/releases/choose.js';
import { DEFAULT_PROFILE } from '../support/releases/profile.js';
import { assumptionsOfRun } from './assumptions.js';
import { type ChangedStatement, changedStatements } from './changed-statements.js';
import { withMaterializations } from './dbt/materializations.js';
import { withStoredSizes } from './dbt/stored-sizes.js';
import { GoldenSet } from './golden-set.js';
import { Judge, type Verdict } from './judge.js';
import { leftoverOutcome, leftoversOf, withRenames } from './leftovers.js';
import { type CheckRun, failed, isOutOfDate, type Outcome } from './outcome.js';
import { type PlannedFile, planFiles } from './planned-file.js';
import { removeStored, statOf, writeStored } from './store.js';
import { excusingUpgrade } from './upgrade.js';

export interface CheckOptions {
  readonly folder: string;
  /** False when `folder` is the default. */
  readonly isFolderGiven: boolean;
  readonly root: string;
  readonly update: boolean;
  readonly regressionsOnly: boolean;
  readonly failOn: readonly FindingRule[];
  /** The tables whose size or partitions are stated for these very files. */
  readonly statedTables: readonly string[];
  /** Asks for each statement that differs or has findings, in full. */
  readonly onChanged?: ((statement: ChangedStatement) => void) | undefined;
}

/** One file's failure must not stop the others. */
function guarded<T>(file: string, action: () => T): T | Verdict {
  try {
    return action();
  } catch (error) {
    return { outcome: failed(file, [errorResult(error)]) };
  }
}

function verdictsOn(
  files: readonly PlannedFile[],
  failOn: CheckOptions['failOn'],
  judge: Judge,
): Map<PlannedFile, Verdict> {
  const owners = new Map<string, string>();
  const verdictOn = (planned: PlannedFile): Verdict | undefined => {
    const { file } = planned;
    const verdict = judge.verdictOn(planned);
    const golden = verdict?.outcome.golden;
    if (!verdict || golden === undefined) return verdict;
    const owner = owners.get(golden);
    if (owner) throw new SqlError('GOLDEN_FILE_CONFLICT', `${owner} and ${file} would share ${golden}.`);
    owners.set(golden, file);
    const findings = planned.findings.filter(({ rule }) => failOn.includes(rule));
    return { ...verdict, outcome: { ...verdict.outcome, findings } };
  };
  const verdicts = new Map<PlannedFile, Verdict>();
  for (const planned of files) {
    const verdict = guarded(planned.file, () => verdictOn(planned));
    const assumptions = planned.assumptions.map((message) => ({ message }));
    if (verdict)
      verdicts.set(planned, {
        ...verdict,
        outcome: { ...verdict.outcome, ...(assumptions.length > 0 && { assumptions }) },
      });
  }
  return verdicts;
}

function updated(outcome: Outcome, change: (golden: string) => void): Outcome {
  try {
    if (outcome.golden) change(outcome.golden);
    return { ...outcome, updated: true };
  } catch (error) {
    return failed(outcome.file, [errorResult(error)]);
  }
}

/** An obsolete file goes last, and stays if the golden file that takes over from it could not be written. */
function applied(verdicts: readonly Verdict[], leftovers: readonly Outcome[], set: GoldenSet): Outcome[] {
  const written = verdicts.map(({ outcome, text, movesTo }) => {
    if (text === undefined) return outcome;
    return updated({ ...outcome, ...(movesTo && { golden: movesTo }) }, (path) => {
      writeStored(path, text);
      if (movesTo && outcome.golden) removeStored(outcome.golden, set.folder);
    });
  });
  const needed = verdicts.flatMap(({ outcome }, index) => (written[index]?.updated ? [] : (outcome.renamedFrom ?? [])));
  const removed = leftovers.map((outcome): Outcome => {
    if (needed.includes(outcome.file))
      return { ...outcome, status: 'kept', excuse: 'the golden file of its new name was not written' };
    return outcome.status === 'obsolete' ? updated(outcome, (path) => removeStored(path, set.folder)) : outcome;
  });
  return [...written, ...removed];
}

/** So far a dbt model has gone by its compiled file, which no other node shares. */
function published(outcome: Outcome, set: GoldenSet): Outcome {
  const { version, file, renamedFrom, ...rest } = outcome;
  const model = set.dbt.at(file)?.node?.id;
  return {
    version,
    file: set.nameOf(file),
    ...(model && { model }),
    ...rest,
    ...(renamedFrom !== undefined && { renamedFrom: set.nameOf(renamedFrom) }),
    ...(isOutOfDate(outcome) && { updated: false }),
  };
}

export async function check(
  given: ProjectSpec,
  options: CheckOptions,
  progress: (text: string) => void,
): Promise<CheckRun> {
  const { update, regressionsOnly } = options;
  const set = GoldenSet.locate(options.folder, options.root, options.isFolderGiven, given.paths);
  // A file that has a golden file is checked, even if a search of its folder would pass it over.
  const guardedFiles = set
    .membersUnder(given.paths.filter((path) => statOf(path)?.isDirectory()))
    .filter(({ file, model }) => set.fateOf(file, model) === 'present')
    .map(({ file }) => file);
  // Otherwise a file that is checked alone would miss the tables that it took from the others.
  const around = given.projectPaths.length > 0 ? [] : set.projectAround(given.paths);
  const spec = { ...given, projectPaths: [...given.projectPaths, ...around], also: guardedFiles, steady: true };
  const project = await Project.open(spec);
  const { version: spark } = spec.spark === undefined ? DEFAULT_PROFILE : profileNamed(spec.spark);
  const run = { update, regressionsOnly, spark, folder: set.folder, assumptions: [], skipped: [] };
  const schemaFailures = project.schemaFailures.flatMap(({ file, error }) => (error ? [failed(file, [error])] : []));
  if (schemaFailures.length > 0) return { ...run, outcomes: schemaFailures };

  const judge = new Judge(set, update, spec.infer || spec.schema.length === 0, around, spark);
  const planned = await planFiles(project, set.dbt, {}, progress);
  const files = await withStoredSizes(planned, spec, set.dbt, judge, progress);
  const judged = await excusingUpgrade(verdictsOn(files, options.failOn, judge), spec, set, judge, progress);
  const hasNew = [...judged.values()].some(({ outcome }) => outcome.status === 'missing');
  // A selection says nothing of the models that it leaves out.
  const checked = new Set(spec.select?.length ? [] : set.membersUnder(project.folders));
  const leftovers = leftoversOf(hasNew ? set.members : [...checked], judged, set);
  const verdicts = [...withMaterializations(withRenames(judged, leftovers, set, judge), set.dbt, judge).values()];
  const left = leftovers.filter(({ member }) => checked.has(member)).map(leftoverOutcome);
  if (options.onChanged) {
    const found = verdicts.map(({ outcome }) => outcome);
    for await (const statement of changedStatements(project, found, set, judge, progress)) options.onChanged(statement);
  }
  const outcomes = update ? applied(verdicts, left, set) : [...verdicts.map(({ outcome }) => outcome), ...left];
  return {
    ...run,
    outcomes: outcomes.map((outcome) => published(outcome, set)),
    assumptions: assumptionsOfRun(files, spec, options.statedTables, set.dbt),
    skipped: [...project.skipped, ...files.flatMap(({ skipped }) => skipped)],
  };
}
