// Annotations and the job summary for GitHub Actions.
import { appendFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Outcome } from '../golden/outcome.js';
import { messageOf } from '../session/failure.js';
import { groupBy } from '../support/collections.js';
import { inert, oneLine } from '../support/text.js';
import { meaning } from './check-text.js';
import type { Terminal } from './terminal.js';

/** GitHub drops a summary of over 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 300_000;
const MAX_DIFF_LENGTH = 20_000;

interface Note {
  readonly level: 'error' | 'notice';
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export interface Verdict {
  readonly outcome: Outcome;
  readonly fails: boolean;
}

/** The runner obeys `::` at the start of a line and `##[` anywhere. These escapes also leave JSON as it was. */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1\\u003a').replaceAll('##[', '##\\u005b');
}

function differenceNotes({ outcome, fails }: Verdict): Note[] {
  const { file, golden = file, status, changes = [] } = outcome;
  if (status === 'match' || status === 'error' || outcome.updated) return [];
  const level = fails ? 'error' : 'notice';
  const lines = [...groupBy(changes, (change) => change.line)];
  if (lines.length === 0)
    return [{ level, file: status === 'obsolete' ? golden : file, line: 1, message: meaning(outcome) }];
  return lines.map(([line, here]) => ({ level, file, line, message: meaning({ ...outcome, changes: here }) }));
}

function notesOf(verdict: Verdict): Note[] {
  const { file, findings = [], errors = [] } = verdict.outcome;
  const faults = [...findings, ...errors].map(
    (fault): Note => ({
      level: 'error',
      file: fault.file ?? file,
      line: fault.line ?? 1,
      message: `${'rule' in fault ? fault.rule : fault.condition}: ${fault.message}`,
    }),
  );
  return [...differenceNotes(verdict), ...faults];
}

function annotation({ level, file, line, message }: Note): string {
  const path = relative(process.env.GITHUB_WORKSPACE ?? '.', file).replaceAll(sep, '/');
  const property = oneLine(path).replace(/[%:,]/g, encodeURIComponent);
  return `::${level} file=${property},line=${line},title=cte-explain::${oneLine(message).replaceAll('%', '%25')}\n`;
}

/** The fence is longer than any run of backticks inside, so that nothing can close it early. */
function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${inert(text).trimEnd()}\n${fence}\n\n`;
}

function fileSummary(verdict: Verdict): string {
  const lines = notesOf(verdict).map(({ file, line, message }) => oneLine(`${file}:${line}: ${message}`));
  if (lines.length === 0) return '';
  const { diff } = verdict.outcome;
  const details = diff
    ? `<details><summary>Diff</summary>\n\n${fenced(diff.slice(0, MAX_DIFF_LENGTH), 'diff')}</details>\n\n`
    : '';
  return fenced(lines.join('\n'), 'text') + details;
}

/** All that comes from the SQL or from file names stands in code blocks. */
function summary(verdicts: readonly Verdict[], count: string, command: string | undefined): string {
  let text = `## cte-explain check\n\n${count}\n\n${command ? `To accept:\n\n${fenced(command, 'sh')}` : ''}`;
  for (const part of verdicts.map(fileSummary)) {
    if (text.length + part.length > MAX_SUMMARY_LENGTH) return `${text}The log has the rest.\n`;
    text += part;
  }
  return text;
}

export function annotations(verdicts: readonly Verdict[]): string {
  return verdicts.flatMap(notesOf).map(annotation).join('');
}

export function writeJobSummary(
  verdicts: readonly Verdict[],
  count: string,
  command: string | undefined,
  terminal: Terminal,
): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (path) appendFileSync(path, summary(verdicts, count, command));
  } catch (error) {
    terminal.err(`warning: The job summary was not written: ${oneLine(messageOf(error))}\n`);
  }
}
