import { diffPath, draftOf, inputsToFix } from '../fix/files.js';
import { fixFile } from '../fix/fix-file.js';
import { replaceFile } from '../fix/write.js';
import { diagnostic, palette } from '../formats/diagnostics.js';
import { type FixCounts, fixNotes, fixSummary, shownDiff, unifiedDiff } from '../formats/fix-text.js';
import { unreadable, Workspace } from '../project/workspace.js';
import type { Result } from '../report/result.js';
import type { ModelEdits } from '../sources/dbt/model-code.js';
import { oneLine } from '../support/text.js';
import { type Options, specWithInput } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { usageError } from './values.js';

export async function fixCommand(options: Options, terminal: Terminal): Promise<Status> {
  const { write = false } = options.flags;
  const spec = await specWithInput(options, terminal);
  if (write && (spec.piped || spec.execute !== undefined))
    throw usageError('--write changes files, so it takes neither standard input nor -e. Name files or folders.');
  const workspace = await Workspace.open(spec);
  const counts: FixCounts = { files: 0, edits: 0, declined: 0, failed: 0 };
  const fail = (failures: readonly Result[]): void => {
    for (const { error, file, cell } of failures)
      if (error) terminal.err(diagnostic(error, file, terminal.colour.err, cell));
    counts.failed += failures.length;
  };
  fail(workspace.schemaFailures);
  if (counts.failed > 0) return 2;

  const inputs = await inputsToFix(workspace.found, spec);
  const { folders, skipped } = workspace.found;
  for (const { file, reason } of skipped) terminal.err(`${oneLine(`${file}: skipped: ${reason}`)}.\n`);
  if (inputs.length === 0) throw usageError(`No SQL could be read in ${folders.join(', ')}, that of the schema aside.`);
  const seen = new Set<string>();
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  let modelEdits: ModelEdits | undefined;
  let state = await terminal.pause();
  terminal.catchInterrupt();
  for (const [index, input] of inputs.entries()) {
    terminal.progress(`${index + 1}/${inputs.length} ${oneLine(input.name)}`);
    try {
      const draft = await draftOf(input, modelEdits);
      const path = diffPath(draft.file.name);
      // Links may lead to one file by several names.
      if (!isNew(path)) continue;
      const fixed = await fixFile(workspace, draft);
      modelEdits = fixed.edited.edits ?? modelEdits;
      const [before, after] = [draft.file.bytes, fixed.edited.file.bytes];
      fail(fixed.failures);
      if (fixed.changes.length > 0) {
        const diff = unifiedDiff(path, before, after);
        if (write) replaceFile(draft.file.name, before, after);
        else terminal.out(terminal.isInteractive ? shownDiff(diff, palette(terminal.colour.out)) : diff);
        counts.files++;
      }
      // An ephemeral model is met again in each of its readers.
      const refusals = fixed.refusals.filter((refusal) => isNew(JSON.stringify(refusal)));
      terminal.err(fixNotes({ ...fixed, refusals }, palette(terminal.colour.err)));
      counts.edits += fixed.changes.flatMap(({ edits }) => edits).length;
      counts.declined += refusals.length;
    } catch (error) {
      fail([unreadable(input, error)]);
    }
    state = await terminal.pause();
    if (state !== 'open') break;
  }
  terminal.err(fixSummary(counts, write));
  return state === 'interrupted' ? 130 : counts.failed > 0 ? 2 : 0;
}
