import { dotText } from '../report/render/dot.js';
import { mermaidText } from '../report/render/mermaid.js';
import { markedPlan } from '../report/render/plan-margin.js';
import { reportSections } from '../report/render/report-text.js';
import type { Result } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import { inert, oneLine } from '../support/text.js';
import { diagnostic, findingLine, palette } from './diagnostics.js';
import { gatherInputs } from './inputs.js';
import type { Flags, Options } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { usageError } from './values.js';
import { Workspace } from './workspace.js';

const isGraph = ({ format }: Flags): boolean => format === 'dot' || format === 'mermaid';

/** A pipe gets Spark's very bytes; a terminal must not act on those that came from the SQL. */
const isRaw = ({ only }: Flags, terminal: Terminal): boolean => only === 'plan' && !terminal.isInteractive;

function resultText(result: Result, flags: Flags, terminal: Terminal): string {
  const { only } = flags;
  const paint = palette(terminal.colour.out);
  const trace = inert((result.trace ?? []).map((step) => `--- ${step.rule}\n${step.plan}`).join(''));
  if (only === 'plan') return trace + (isRaw(flags, terminal) ? (result.explain ?? '') : inert(result.explain ?? ''));
  const plan = only === 'report' || !result.explain ? [] : [markedPlan(result, paint)];
  const report = result.error && !result.ctes ? [] : reportSections(result, paint);
  return trace + [...plan, ...report].join('\n');
}

/** Takes results file by file, since only a graph needs them all at once. */
class Printer {
  private readonly drawn: Result[] = [];
  private readonly noted = new Set<string>();
  private started = false;

  constructor(
    private readonly flags: Flags,
    private readonly terminal: Terminal,
    private readonly severalFiles: boolean,
  ) {}

  add(results: readonly Result[]): void {
    const { flags, terminal } = this;
    for (const result of results) {
      if (flags.format === 'json') terminal.out(`${JSON.stringify(result)}\n`);
      else if (isGraph(flags)) this.drawn.push(result);
      else this.addText(result, this.severalFiles || results.length > 1);
      // Standard output has no room for these here, yet a guess must not pass for a fact.
      if (isGraph(flags) || (flags.only === 'plan' && flags.format !== 'json')) this.note(result);
      if (result.error) terminal.err(diagnostic(result.error, result.file, terminal.colour.err));
    }
  }

  finish(): void {
    if (this.drawn.some((result) => result.plan))
      this.terminal.out((this.flags.format === 'dot' ? dotText : mermaidText)(this.drawn));
  }

  private note({ assumptions = [] }: Result): void {
    for (const { message } of assumptions) {
      if (!this.noted.has(message)) this.terminal.err(`note: ${oneLine(message)}\n`);
      this.noted.add(message);
    }
  }

  private addText(result: Result, headed: boolean): void {
    const text = resultText(result, this.flags, this.terminal);
    if (!text) return;
    const heading = palette(this.terminal.colour.out).bold(`### ${oneLine(result.file)}:${result.line}`);
    this.terminal.out(`${this.started ? '\n' : ''}${headed ? `${heading}\n` : ''}${text}`);
    this.started = true;
  }
}

function explainOptions({ flags, failOn }: Options, terminal: Terminal): ExplainOptions {
  const { mode = 'simple', only, trace = false } = flags;
  const isJson = flags.format === 'json';
  if (isGraph(flags)) return { stable: true, whatIf: false };
  return {
    mode,
    trace,
    report: only !== 'plan' || failOn.length > 0,
    whatIf: only !== 'plan',
    tree: isJson,
    escape: !isJson && !isRaw(flags, terminal),
  };
}

export async function explainCommand(options: Options, terminal: Terminal): Promise<Status> {
  const { golden, update, regressionsOnly } = options.flags;
  if (golden !== undefined || update || regressionsOnly)
    throw usageError('--golden, --update and --regressions-only belong to `cte-explain check`.');
  const inputs = await gatherInputs(options, terminal);
  const workspace = await Workspace.open(options, inputs, terminal);
  const printer = new Printer(options.flags, terminal, workspace.inputs.length > 1);
  printer.add(workspace.schemaFailures);
  if (workspace.schemaFailures.length > 0) return 2;
  if (workspace.inputs.length === 0)
    throw usageError(`There is no *.sql file in ${inputs.folders.join(', ')}, those of the schema aside.`);
  let [failed, found] = [false, false];
  for (const input of workspace.inputs) {
    const results = workspace.explain(input, explainOptions(options, terminal));
    printer.add(results);
    const findings = results
      .flatMap((result) => result.findings ?? [])
      .filter(({ rule }) => options.failOn.includes(rule));
    for (const finding of findings) terminal.err(findingLine(finding, input.name, terminal.colour.err));
    failed ||= results.some((result) => result.error);
    found ||= findings.length > 0;
  }
  printer.finish();
  return failed ? 2 : found ? 1 : 0;
}
