// Annotations and the job summary for GitHub Actions.

import {
  type CheckRun,
  comparedNothing,
  isFailure,
  isHeldToText,
  isOutOfDate,
  type Outcome,
  type PlacedChange,
} from '../golden/outcome.js';
import { placeOf, placeText } from '../report/place.js';
import { slashedPath } from '../sources/files.js';
import { groupBy } from '../support/collections.js';
import { inert, oneLine } from '../support/text.js';
import { assumptionLines } from './check-assumptions.js';
import {
  bulkLines,
  closingCount,
  isRespelled,
  isToldInBulk,
  meaning,
  nothingComparedText,
  toldOutcomes,
} from './check-text.js';

/** GitHub drops a summary of over 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 300_000;
const MAX_DIFF_LENGTH = 20_000;
/** A table of unknown size ranks as if it had this many bytes: below those known to be large, above small ones. */
const UNKNOWN_BYTES = 2 ** 30;

/** The worst first. */
const KINDS = ['error', 'regression', 'finding', 'differs', 'missing', 'obsolete'] as const;

interface Note {
  readonly kind: (typeof KINDS)[number];
  readonly bytes: number;
  readonly fails: boolean;
  readonly file: string;
  readonly cell?: number | undefined;
  readonly line?: number | undefined;
  readonly message: string;
}

/** The runner obeys `::` at the start of a line and `##[` anywhere. These escapes also leave JSON as it was. */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1\\u003a').replaceAll('##[', '##\\u005b');
}

function differenceNotes(outcome: Outcome, run: CheckRun): Note[] {
  const { file, golden = file, status, changes = [] } = outcome;
  if (!isOutOfDate(outcome) || isRespelled(outcome)) return [];
  const isFailing = isFailure(outcome, run);
  const kind = status === 'missing' || status === 'obsolete' ? status : 'differs';
  if (changes.length === 0)
    return [
      {
        kind,
        bytes: 0,
        fails: isFailing,
        file: status === 'obsolete' ? golden : file,
        line: 1,
        message: meaning(outcome),
      },
    ];
  const noteOf = (here: readonly PlacedChange[]): Note => {
    const costs = here.filter(({ regression }) => regression).map(({ bytes = UNKNOWN_BYTES }) => bytes);
    return {
      kind: costs.length > 0 ? 'regression' : kind,
      bytes: costs.reduce((most, bytes) => Math.max(most, bytes), 0),
      fails: isFailing && (costs.length > 0 || isHeldToText(outcome, run)),
      ...placeOf(here[0] ?? {}, outcome),
      message: (here[0]?.file ? `in ${file}: ` : '') + meaning({ ...outcome, changes: here }),
    };
  };
  return Array.from(groupBy(changes, ({ file, cell, line }) => `${file} ${cell} ${line}`).values(), noteOf);
}

function notesOf(outcome: Outcome, run: CheckRun): Note[] {
  if (isToldInBulk(outcome)) return [];
  const faults = [...(outcome.errors ?? []), ...(outcome.findings ?? [])].map(
    (fault): Note => ({
      kind: 'rule' in fault ? 'finding' : 'error',
      bytes: 0,
      fails: true,
      ...placeOf(fault, { file: outcome.file, line: 1 }),
      message: `${'rule' in fault ? fault.rule : fault.condition}: ${fault.message}`,
    }),
  );
  return [...differenceNotes(outcome, run), ...faults].sort(worstFirst);
}

function worstFirst(a: Note, b: Note): number {
  return Number(b.fails) - Number(a.fails) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.bytes - a.bytes;
}

const dataText = (text: string): string => oneLine(text).replaceAll('%', '%25');

/** A line of a notebook's cell is no line of its file, so the message names it. */
function annotation({ fails, file, cell, line, message }: Note, workspace: string): string {
  const path = oneLine(slashedPath(workspace, file)).replace(/[%:,]/g, encodeURIComponent);
  const text = cell === undefined ? message : `cell ${cell}, line ${line}: ${message}`;
  return `::${fails ? 'error' : 'notice'} file=${path},line=${cell === undefined ? line : 1},title=cte-explain::${dataText(text)}\n`;
}

/** The worst come first, since GitHub shows ten of each level. Paths are given from `workspace`. */
export function annotations(run: CheckRun, workspace: string): string {
  const notes = toldOutcomes(run)
    .flatMap((outcome) => notesOf(outcome, run))
    .sort(worstFirst);
  const whole = comparedNothing(run) ? `::error title=cte-explain::${dataText(nothingComparedText(run))}\n` : '';
  return whole + notes.map((note) => annotation(note, workspace)).join('');
}

/** The fence is longer than any run of backticks inside, so that nothing can close it early. */
function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return text && `${fence}${language}\n${inert(text).trimEnd()}\n${fence}\n\n`;
}

const folded = (title: string, block: string): string =>
  block && `<details><summary>${title}</summary>\n\n${block}</details>\n\n`;

function fileSummary(notes: readonly Note[], diff = ''): string {
  const lines = notes.map((note) => `${placeText(note)}: ${oneLine(note.message)}`);
  return fenced(lines.join('\n'), 'text') + folded('Diff', fenced(diff.slice(0, MAX_DIFF_LENGTH), 'diff'));
}

/** All that comes from the SQL or from file names stands in code blocks. `command` accepts the differences. */
export function jobSummary(run: CheckRun, command: string | undefined): string {
  const remarks = [...(comparedNothing(run) ? [nothingComparedText(run)] : []), ...bulkLines(run)];
  let text = [
    `## cte-explain check\n\n${closingCount(run)}\n\n`,
    fenced(remarks.join('\n'), 'text'),
    command ? `To accept:\n\n${fenced(command, 'sh')}` : '',
    folded('Assumptions', fenced(assumptionLines(run).join('\n').slice(0, MAX_DIFF_LENGTH), 'text')),
  ].join('');
  const files = toldOutcomes(run).flatMap((outcome) => {
    const notes = notesOf(outcome, run);
    return notes.slice(0, 1).map((worst) => ({ worst, notes, diff: outcome.diff }));
  });
  for (const { notes, diff } of files.sort((a, b) => worstFirst(a.worst, b.worst))) {
    const part = fileSummary(notes, diff);
    if (text.length + part.length > MAX_SUMMARY_LENGTH) return `${text}The log has the rest.\n`;
    text += part;
  }
  return text;
}
