// What `fix` prints: the diff, and a note for each change that it makes or declines.
import type { ChalkInstance } from 'chalk';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Change, FixedFile } from '../fix/fix-file.js';
import { scanCount } from '../fix/proof.js';
import type { Edit, Refusal, Subject } from '../fix/proposals.js';
import { placeText } from '../report/place.js';
import { counted, inert, listed, oneLine, times } from '../support/text.js';

/** Lines are compared and printed as bytes, so that the diff applies whatever the file's encoding. */
export function unifiedDiff(path: string, before: Uint8Array, after: Uint8Array): Buffer {
  const [old, edited] = [Buffer.from(before).toString('latin1'), Buffer.from(after).toString('latin1')];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, old, edited, undefined, undefined, options);
  // `patch` ends a name at a space, unless a tab follows it.
  return Buffer.from(path.includes(' ') ? diff.replace(/^(.*)\n(.*)/, '$1\t\n$2\t') : diff, 'latin1');
}

/** A diff to be read on a terminal. */
export function shownDiff(diff: Buffer, paint: ChalkInstance): string {
  const colours = new Map([
    ['+', paint.green],
    ['-', paint.red],
    ['@', paint.cyan],
  ]);
  return inert(diff.toString().replaceAll('\r\n', '\n')).replace(
    /^[-+@].*/gm,
    (line) => colours.get(line.charAt(0))?.(line) ?? line,
  );
}

function effectOf({ action, cte, whatIf }: Edit, { before, after }: Change): string {
  const [was, is] = [before.ctes[cte], after.ctes[cte]];
  const computed = `computed ${times(is?.result.computed ?? 0)}`;
  const lack = `Spark ${after.spark.version} has no ${was?.clause.option}`;
  switch (action) {
    case 'share': {
      const { filter, gains = [], costs = [] } = whatIf ?? {};
      const rows = filter ? `, for the rows where ${filter}` : '';
      const gain = gains.length > 0 ? [`it gains ${listed(gains)}`] : [];
      const then = was?.result.computed ?? 0;
      const less = then === is?.result.computed ? '' : ` in place of ${times(then)}`;
      return [computed + less + rows, ...gain, ...costs].join('; ');
    }
    case 'to-form':
      return `${lack}, so it is shared in the form that works there`;
    case 'to-keyword':
      return `Spark ${after.spark.version} has MATERIALIZED, which takes the place of the form`;
    case 'drop-keyword':
      return `${lack}, so that is taken out, and it is ${computed}`;
  }
}

function noteLine({ name, place }: Subject, label: string, text: string, paint: ChalkInstance): string {
  return `${paint.bold(`${placeText(place)}:`)} ${label}: ${oneLine(`${name}: ${text}`)}.\n`;
}

function changeLines(change: Change, paint: ChalkInstance): string[] {
  const [then, now] = [scanCount(change.before), scanCount(change.after)];
  const scans = then === now ? '' : `; the statement has ${counted(now, 'scan')} in place of ${then}`;
  const { edits, naming } = change;
  const named = naming
    ? `its ${naming.copies} ${naming.isRead ? 'uses' : 'copies'} now read the CTE ${naming.cte}, `
    : '';
  return edits.map((edit, index) => {
    const text = named + effectOf(edit, change) + (index === edits.length - 1 ? scans : '');
    return noteLine(naming ?? edit, paint.green('fix'), text, paint);
  });
}

function refusalLine(refusal: Refusal, paint: ChalkInstance): string {
  const { reason, instead } = refusal;
  const line = noteLine(refusal, paint.yellow('declined'), reason, paint);
  // Indenting would change a literal that holds a line break.
  return instead
    ? `${line}A cache does the same. Run this in its place:\n\n${inert(instead.replace(/\r\n?/g, '\n'))}\n\n`
    : line;
}

export function fixNotes({ changes, refusals }: FixedFile, paint: ChalkInstance): string {
  return [
    ...changes.flatMap((change) => changeLines(change, paint)),
    ...refusals.map((refusal) => refusalLine(refusal, paint)),
  ].join('');
}

export interface FixCounts {
  files: number;
  edits: number;
  declined: number;
  failed: number;
}

export function fixSummary({ files, edits, declined, failed }: FixCounts, isWritten: boolean): string {
  const changes = `${counted(edits, 'change')} ${isWritten ? 'written to' : 'proposed for'} ${counted(files, 'file')}`;
  const parts = [
    edits > 0 ? changes : 'Nothing to change',
    ...(declined > 0 ? [`${declined} declined`] : []),
    ...(failed > 0 ? [counted(failed, 'error')] : []),
  ];
  return `${parts.join(', ')}.${edits > 0 && !isWritten ? ' Pass --write to apply.' : ''}\n`;
}
