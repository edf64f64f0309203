// A check as a comment on a pull request, or as the summary of a job.
import { type CheckRun, comparedNothing } from '../../golden/outcome.js';
import { placeText } from '../../report/place.js';
import { counted, oneLine } from '../../support/text.js';
import { assumptionLines } from '../check-assumptions.js';
import { type Note, notesOf, worstNoteFirst } from '../check-notes.js';
import { bulkLines, closingCount, nothingComparedText, toldOutcomes, upgradeLines } from '../check-text.js';
import { clipped, fenced, fitting, folded } from './blocks.js';

/** No one block may take more than this share of the room. */
const BLOCKS = 8;
const RESERVED_LENGTH = 100;

/** All that comes from the SQL or from file names stands in code blocks. `command` accepts the differences. */
export function checkComment(run: CheckRun, command: string | undefined, room: number): string {
  const block = (text: string, language = 'text'): string => fenced(clipped(text, room / BLOCKS), language);
  const fileText = (notes: readonly Note[], diff = ''): string =>
    block(notes.map((note) => `${placeText(note)}: ${oneLine(note.message)}`).join('\n')) +
    folded('Diff', block(diff, 'diff'));
  const remarks = [
    ...(comparedNothing(run) ? [nothingComparedText(run)] : []),
    ...bulkLines(run),
    ...upgradeLines(run),
  ];
  const opening = [
    `## cte-explain check\n\n${closingCount(run)}\n\n`,
    block(remarks.join('\n')),
    command ? `To accept:\n\n${block(command, 'sh')}` : '',
    folded('Assumptions', block(assumptionLines(run).join('\n'))),
  ];
  const head = fitting(opening, room / 2).join('');
  const files = toldOutcomes(run)
    .flatMap((outcome) => {
      const notes = notesOf(outcome, run);
      return notes.slice(0, 1).map((worst) => ({ worst, text: fileText(notes, outcome.diff) }));
    })
    .sort((a, b) => worstNoteFirst(a.worst, b.worst));
  const shown = fitting(
    files.map(({ text }) => text),
    room - head.length - RESERVED_LENGTH,
  );
  const rest = files.length - shown.length;
  return head + shown.join('') + (rest > 0 ? `The log has the rest: ${counted(rest, 'file')}.\n` : '');
}
