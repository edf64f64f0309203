import { markedPlan } from '../report/render/plan-margin.js';
import { reportSections } from '../report/render/report-text.js';
import type { Result } from '../report/result.js';
import { inert, oneLine } from '../support/text.js';
import { diagnostic, findingLine, palette } from './diagnostics.js';
import { gatherInputs } from './inputs.js';
import type { Flags, Options } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { Workspace } from './workspace.js';

function resultText(result: Result, { only }: Flags, terminal: Terminal): string {
  const paint = palette(terminal.colour.out);
  const trace = inert((result.trace ?? []).map((step) => `--- ${step.rule}\n${step.plan}`).join(''));
  // A pipe gets Spark's very bytes; a terminal must not act on those that came from the SQL.
  if (only === 'plan') return trace + (terminal.isInteractive ? inert(result.explain ?? '') : (result.explain ?? ''));
  const plan = only === 'report' || !result.explain ? [] : [markedPlan(result, paint)];
  const report = result.error && !result.ctes ? [] : reportSections(result, paint);
  return trace + [...plan, ...report].join('\n');
}

/** Prints each result as it is to be read, and keeps only the text, which is far smaller. */
function printer({ flags }: Options, terminal: Terminal, several: boolean): (results: readonly Result[]) => void {
  let started = false;
  return (results) => {
    for (const result of results) {
      if (flags.format === 'json') terminal.out(`${JSON.stringify(result)}\n`);
      else {
        const text = resultText(result, flags, terminal);
        const heading =
          several || results.length > 1
            ? `${palette(terminal.colour.out).bold(`### ${oneLine(result.file)}:${result.line}`)}\n`
            : '';
        if (text) terminal.out(`${started ? '\n' : ''}${heading}${text}`);
        started ||= text !== '';
      }
      if (result.error) terminal.err(diagnostic(result.error, result.file, terminal.colour.err));
    }
  };
}

export async function explainCommand(options: Options, terminal: Terminal): Promise<Status> {
  const { mode = 'simple', only, trace = false } = options.flags;
  const workspace = await Workspace.open(options, await gatherInputs(options, terminal), terminal);
  const print = printer(options, terminal, workspace.inputs.length > 1);
  if (workspace.schemaFailures.length > 0) {
    print(workspace.schemaFailures);
    return 2;
  }
  let [failed, found] = [false, false];
  for (const input of workspace.inputs) {
    const results = workspace.explain(input, { mode, trace, report: only !== 'plan' || options.failOn.length > 0 });
    print(results);
    failed ||= results.some((result) => result.error);
    for (const result of results) {
      for (const finding of result.findings ?? []) {
        if (!options.failOn.includes(finding.rule)) continue;
        terminal.err(findingLine(finding, result.file, terminal.colour.err));
        found = true;
      }
    }
  }
  return failed ? 2 : found ? 1 : 0;
}
