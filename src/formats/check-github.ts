// Annotations and the job summary for GitHub Actions.
import { type CheckRun, comparedNothing } from '../golden/outcome.js';
import { slashedPath } from '../sources/files.js';
import { oneLine } from '../support/text.js';
import { allNotes, type Note } from './check-notes.js';
import { nothingComparedText } from './check-text.js';
import { checkComment } from './markdown/check-comment.js';

/** GitHub drops a summary of over 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 300_000;

/** The runner obeys `::` at the start of a line and `##[` anywhere. These escapes also leave JSON as it was. */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1\\u003a').replaceAll('##[', '##\\u005b');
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
  const whole = comparedNothing(run) ? `::error title=cte-explain::${dataText(nothingComparedText(run))}\n` : '';
  return (
    whole +
    allNotes(run)
      .map((note) => annotation(note, workspace))
      .join('')
  );
}

export function jobSummary(run: CheckRun, command: string | undefined): string {
  return checkComment(run, command, MAX_SUMMARY_LENGTH);
}
