// Prints a run as one document, at its end. Errors go to standard error as well, as they come.
import { diagnostic } from '../formats/diagnostics.js';
import type { RunDocument } from '../formats/document.js';
import type { Summary } from '../project/summary.js';
import type { Result } from '../report/result.js';
import type { ResultPrinter } from './printer.js';
import type { Terminal } from './terminal.js';

export class DocumentPrinter implements ResultPrinter {
  constructor(
    private readonly document: RunDocument,
    private readonly terminal: Terminal,
  ) {}

  add(result: Result): void {
    this.document.add(result);
    this.addSchemaFailure(result);
  }

  addSchemaFailure({ error, file, cell }: Result): void {
    if (error) this.warn(diagnostic(error, file, this.terminal.colour.err, cell));
  }

  warn(text: string): void {
    this.terminal.err(text);
  }

  async finish(summary: Summary): Promise<void> {
    this.terminal.out(await this.document.text(summary));
  }
}
