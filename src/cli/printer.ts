// Which results go to which stream, and when.
import { diagnostic, palette } from '../formats/diagnostics.js';
import { dotText } from '../formats/dot.js';
import { jsonLine } from '../formats/json.js';
import { mermaidText } from '../formats/mermaid.js';
import { skippedLines, summaryText } from '../formats/summary-text.js';
import { resultText } from '../formats/text.js';
import type { Summary } from '../project/summary.js';
import { placeText } from '../report/place.js';
import type { Result } from '../report/result.js';
import { oneLine } from '../support/text.js';
import type { Flags } from './options.js';
import type { Terminal } from './terminal.js';

export const isGraph = ({ format }: Flags): boolean => format === 'dot' || format === 'mermaid';

/** A pipe gets Spark's very bytes; a terminal must not act on those that came from the SQL. */
export const isRaw = ({ only }: Flags, terminal: Terminal): boolean => only === 'plan' && !terminal.isInteractive;

export interface ResultPrinter {
  add(result: Result): void;
  /** After these the run ends, with no `finish`. */
  addSchemaFailure(result: Result): void;
  /** Writes to standard error, after the result that it is about. */
  warn(text: string): void;
  finish(summary: Summary): void | Promise<void>;
}

export class Printer implements ResultPrinter {
  private readonly drawn: Result[] = [];
  private readonly noted = new Set<string>();
  /** What follows from a lone file's first result, until it is known whether that needs a heading. */
  private held: (() => void)[] | undefined;
  private count = 0;
  private started = false;

  constructor(
    private readonly flags: Flags,
    private readonly terminal: Terminal,
    private readonly severalFiles: boolean,
  ) {}

  add(result: Result): void {
    const { format = 'text', only } = this.flags;
    if (only === 'summary') return;
    this.count++;
    this.release();
    if (this.count === 1 && !this.severalFiles && format === 'text') this.held = [() => this.print(result)];
    else this.print(result);
  }

  addSchemaFailure(result: Result): void {
    this.print(result);
  }

  warn(text: string): void {
    if (this.held) this.held.push(() => this.terminal.err(text));
    else this.terminal.err(text);
  }

  finish(summary: Summary): void {
    const { flags, terminal } = this;
    const { format = 'text', only } = flags;
    this.release();
    if (this.drawn.some((result) => result.plan)) terminal.out((format === 'dot' ? dotText : mermaidText)(this.drawn));
    const endsText = format === 'text' && only !== 'plan' && summary.files > 1;
    if (only === 'summary' && format === 'json') terminal.out(`${JSON.stringify({ version: 1, summary })}\n`);
    else if (only === 'summary' || endsText)
      this.printBlock(summaryText(summary, palette(terminal.colour.out), terminal.columns()));
    else for (const line of skippedLines(summary.skipped)) terminal.err(`note: Skipped ${line}\n`);
  }

  private release(): void {
    for (const action of this.held ?? []) action();
    this.held = undefined;
  }

  private print(result: Result): void {
    const { flags, terminal } = this;
    if (flags.format === 'json') terminal.out(jsonLine(result));
    else if (isGraph(flags)) this.drawn.push(result);
    else this.printText(result);
    // Standard output has no room for these here, yet a guess must not pass for a fact.
    if (isGraph(flags) || (flags.only === 'plan' && flags.format !== 'json')) this.note(result);
    if (result.error) terminal.err(diagnostic(result.error, result.file, terminal.colour.err, result.cell));
  }

  private note({ assumptions = [] }: Result): void {
    for (const { message } of assumptions) {
      if (!this.noted.has(message)) this.terminal.err(`note: ${oneLine(message)}\n`);
      this.noted.add(message);
    }
  }

  private printText(result: Result): void {
    const { flags, terminal } = this;
    const paint = palette(terminal.colour.out);
    const only = flags.only === 'summary' ? undefined : flags.only;
    const text = resultText(result, { only, raw: isRaw(flags, terminal), paint, width: terminal.columns() });
    const headed = this.severalFiles || this.count > 1;
    if (text) this.printBlock(`${headed ? `${paint.bold(`### ${placeText(result)}`)}\n` : ''}${text}`);
  }

  private printBlock(text: string): void {
    this.terminal.out(`${this.started ? '\n' : ''}${text}`);
    this.started = true;
  }
}
