import type { Result } from '../report/result.js';
import { inert, oneLine } from '../support/text.js';
import { diagnostic, palette } from './diagnostics.js';
import { gatherInputs } from './inputs.js';
import type { Options } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { Workspace } from './workspace.js';

export async function explainCommand(options: Options, terminal: Terminal): Promise<Status> {
  const { format = 'text', mode = 'simple', only, trace = false } = options.flags;
  const workspace = await Workspace.open(options, await gatherInputs(options, terminal), terminal);
  const results: Result[] =
    workspace.schemaFailures.length > 0
      ? [...workspace.schemaFailures]
      : workspace.inputs.flatMap((input) => workspace.explain(input, { mode, trace, report: only !== 'plan' }));
  for (const result of results) {
    if (format === 'json') terminal.out(`${JSON.stringify(result)}\n`);
    else {
      if (results.length > 1)
        terminal.out(palette(terminal.colour.out).bold(`### ${oneLine(result.file)}:${result.line}\n`));
      terminal.out(
        inert((result.trace ?? []).map((step) => `--- ${step.rule}\n${step.plan}`).join('') + (result.explain ?? '')),
      );
    }
    if (result.error) terminal.err(diagnostic(result.error, result.file, terminal.colour.err));
  }
  return results.some((result) => result.error) ? 2 : 0;
}
