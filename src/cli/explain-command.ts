import { findingLine } from '../formats/diagnostics.js';
import { Project } from '../project/project.js';
import { Tally } from '../project/summary.js';
import type { ExplainOptions } from '../session/environment.js';
import { DocumentPrinter } from './document-printer.js';
import { documentFormat } from './documents.js';
import { type Options, specWithInput } from './options.js';
import { isGraph, isRaw, Printer } from './printer.js';
import type { Status, Terminal } from './terminal.js';
import { usageError } from './values.js';

function explainOptions({ flags, now, failOn }: Options, terminal: Terminal): ExplainOptions {
  const { mode = 'simple', only, trace = false } = flags;
  const isJson = flags.format === 'json';
  if (only === 'summary') return { tree: false };
  if (isGraph(flags)) return { stable: true, foldClock: now !== undefined, whatIf: false };
  return {
    mode,
    trace,
    report: only !== 'plan' || failOn.length > 0,
    whatIf: only !== 'plan',
    tree: isJson,
    escape: !isJson && !isRaw(flags, terminal),
  };
}

function checkUsage({ flags }: Options): void {
  if (flags.golden !== undefined || flags.update || flags.regressionsOnly)
    throw usageError('--golden, --update and --regressions-only belong to `cte-explain check`.');
  if (flags.only === 'summary' && isGraph(flags)) throw usageError('The summary is text or JSON, and has no graph.');
}

export async function explainCommand(options: Options, terminal: Terminal): Promise<Status> {
  checkUsage(options);
  const project = await Project.open(await specWithInput(options, terminal));
  const { format, mode = 'simple', only } = options.flags;
  const document = (await documentFormat(format))?.start({ mode, only, failOn: options.failOn });
  const printer = document
    ? new DocumentPrinter(document, terminal)
    : new Printer(options.flags, terminal, project.size > 1);
  for (const failure of project.schemaFailures) printer.addSchemaFailure(failure);
  if (project.schemaFailures.length > 0) return 2;

  const tally = new Tally(project.skipped);
  let found = false;
  let state = await terminal.pause();
  if (project.size > 1) terminal.catchInterrupt();
  const needs = document?.needs ?? explainOptions(options, terminal);
  const showsSummary = only === 'summary' || document !== undefined || (format !== 'json' && project.size > 1);
  const workload = showsSummary && needs.whatIf !== false && project.hasModels;
  run: for await (const file of project.explain({ ...needs, workload }, terminal.progress)) {
    tally.addFile(file);
    for await (const result of file.results) {
      printer.add(result);
      tally.add(result);
      for (const finding of result.findings ?? []) {
        if (!options.failOn.includes(finding.rule)) continue;
        printer.warn(findingLine(finding, result, terminal.colour.err));
        found = true;
      }
      state = await terminal.pause();
      if (state !== 'open') break run;
    }
    state = await terminal.pause();
    if (state !== 'open') break;
  }
  for await (const finding of workload && state === 'open' ? project.tableAdvice(tally.workloads) : []) {
    if (finding) tally.addOfModel(finding);
    state = await terminal.pause();
    if (state !== 'open') break;
  }
  const summary = tally.summary(state === 'interrupted');
  await printer.finish(summary);
  if (state === 'interrupted') return 130;
  if (summary.files === 0 && project.folders.length > 0)
    throw usageError(`No SQL could be read in ${project.folders.join(', ')}, that of the schema aside.`);
  return summary.failed > 0 ? 2 : found ? 1 : 0;
}
