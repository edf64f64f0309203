// What `check` says to people.
import type { ChalkInstance } from 'chalk';
import { type CheckRun, comparedNothing, isFailure, type Outcome, regresses } from '../golden/outcome.js';
import { placeOf, placeText } from '../report/place.js';
import { groupBy, partition } from '../support/collections.js';
import { counted, inert, listed, oneLine } from '../support/text.js';

const MOST_CHANGES = 10;
const MOST_NAMES = 3;

function changesText({ changes = [] }: Outcome): string {
  const messages = partition(changes, ({ regression }) => regression).flatMap((some) =>
    some.map(({ message }) => message),
  );
  const more = messages.length > MOST_CHANGES ? [`and ${messages.length - MOST_CHANGES} more`] : [];
  return [...messages.slice(0, MOST_CHANGES), ...more].join('; ');
}

/** What is the matter with a file, in one line. */
export function meaning(outcome: Outcome): string {
  const { status, golden, updated, renamedFrom, excuse, diff } = outcome;
  const changes =
    changesText(outcome) || (diff || status === 'differs' ? 'the plan differs, and shows no more work' : '');
  if (renamedFrom !== undefined) return `renamed from ${renamedFrom}${changes && `: ${changes}`}`;
  if (status === 'missing')
    return (updated ? `wrote ${golden}` : `there is no golden file ${golden} yet`) + (changes && `; ${changes}`);
  if (status === 'obsolete') return updated ? `removed ${golden}` : `${golden} is obsolete`;
  return excuse && !updated ? `${changes}. This passes, as ${excuse}` : changes;
}

/** People are told of a renamed file once, under its new name. */
export function toldOutcomes({ outcomes }: CheckRun): Outcome[] {
  const renamed = new Set(outcomes.map(({ renamedFrom }) => renamedFrom));
  return outcomes.filter(({ status, file }) => status !== 'obsolete' || !renamed.has(file));
}

/** Such outcomes come in hundreds, and are told together. */
export function isToldInBulk({ status, excuse, updated }: Outcome): boolean {
  return excuse !== undefined && status !== 'differs' && !updated;
}

/** Its plan differs from that on another release, which nearly all do, and shows no more work. */
export function isRespelled(outcome: Outcome): boolean {
  const { spark, status, renamedFrom } = outcome;
  return spark !== undefined && status === 'differs' && renamedFrom === undefined && !regresses(outcome);
}

/** For a file that was made on another release, and has statements that fail. */
function stoppedText(outcome: Outcome, run: CheckRun): string {
  const { spark, errors = [], changes = [], excuse } = outcome;
  if (spark === undefined || excuse) return '';
  const stops = `${counted(errors.length, 'statement')} that Spark ${run.spark} cannot plan`;
  return changes.length > 0 ? `${stops}; ${changesText(outcome)}` : stops;
}

/** What a move from each other release comes to. */
export function upgradeLines({ outcomes, spark }: CheckRun): string[] {
  const moved = outcomes.filter((outcome) => outcome.spark !== undefined);
  return Array.from(
    groupBy(moved, (outcome) => outcome.spark),
    ([earlier, files]) => {
      const stops = files.filter(({ status }) => status === 'error').length;
      const worse = files.filter(regresses).length;
      return `From Spark ${earlier} to ${spark}: SQL stops working in ${counted(stops, 'file')} and does more work in ${worse}, of ${files.length}.`;
    },
  );
}

function colouredDiff(diff: string, paint: ChalkInstance): string {
  return inert(diff)
    .replace(/^-.*/gm, (line) => paint.red(line))
    .replace(/^\+.*/gm, (line) => paint.green(line))
    .replace(/^@@.*/gm, (line) => paint.cyan(line));
}

/** Only a failure gets a diff. */
export function outcomeText(outcome: Outcome, run: CheckRun, paint: ChalkInstance): string {
  const { file, status, diff, findings = [] } = outcome;
  const found = findings.map(
    (finding) => `${placeText(placeOf(finding, outcome))}: ${oneLine(`${finding.rule}: ${finding.message}`)}\n`,
  );
  const isQuiet = isToldInBulk(outcome) || isRespelled(outcome);
  const said = status === 'error' ? stoppedText(outcome, run) : isQuiet ? '' : meaning(outcome);
  const showsDiff = isFailure(outcome, run) && !outcome.spark && (status === 'differs' || diff !== undefined);
  const details = showsDiff ? `${colouredDiff(diff ?? 'The diff is too long to show.\n', paint)}\n` : '';
  return (said && `${paint.bold(oneLine(file))}: ${oneLine(said)}\n`) + details + found.join('');
}

/** A line for each reason why some files were passed over. */
export function bulkLines({ outcomes, update }: CheckRun): string[] {
  const groups = groupBy(outcomes.filter(isToldInBulk), ({ status, excuse }) => `${status} ${excuse}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ status, excuse }) => {
      const names = listed(
        group.map(({ file, golden = file }) => oneLine(status === 'kept' ? golden : file)),
        MOST_NAMES,
      );
      const each = group.length > 1 ? `For each, ${excuse}` : `${excuse?.charAt(0).toUpperCase()}${excuse?.slice(1)}`;
      if (status === 'kept') return `Kept, and not compared: ${names}. ${each}.`;
      const later = `${update ? 'From now on' : 'After --update'}, SQL that fails to plan fails the check.`;
      return status === 'error'
        ? `Failed to plan, which passes: ${names}. ${each}. ${later}`
        : `Not compared: ${names}. ${each}.`;
    }),
  );
}

export function stateOf({ status, updated, renamedFrom, excuse, format }: Outcome): string {
  if (status === 'kept') return 'kept';
  if (status === 'error') return excuse ? 'newly read and failing' : 'with errors';
  if (renamedFrom !== undefined) return 'renamed';
  if (status === 'match') return updated && format ? 'migrated' : updated ? 'updated' : 'matching';
  if (updated) return { differs: 'updated', missing: 'written', obsolete: 'removed' }[status];
  return { differs: 'different', missing: 'without a golden file', obsolete: 'obsolete' }[status];
}

const ORDER = [
  'matching',
  'migrated',
  'different',
  'updated',
  'renamed',
  'without a golden file',
  'written',
  'obsolete',
  'removed',
];

/** As in `3 files: 2 matching, 1 different.` */
export function closingCount(run: CheckRun): string {
  const { update, regressionsOnly } = run;
  const outcomes = toldOutcomes(run);
  const states = groupBy(outcomes, stateOf);
  const parts = [...new Set([...ORDER, ...states.keys()])].flatMap((state) => {
    const count = states.get(state)?.length;
    return count ? `${count} ${update && state === 'matching' ? 'unchanged' : state}` : [];
  });
  const worse = outcomes.filter(regresses).length;
  const isKnown = !comparedNothing(run) && (worse > 0 || !states.has('with errors'));
  const growth = regressionsOnly && isKnown ? ` Work grows in ${worse || 'none'}.` : '';
  return `${counted(outcomes.length, 'file')}: ${parts.join(', ')}.${growth}`;
}

export function nothingComparedText({ folder }: CheckRun): string {
  return `Nothing was compared: ${folder} has no golden file for any of these files. Correct --golden, or write them with --update.`;
}
