// A format that makes one document of a whole run, where text and JSON print results as they come.
import type { ChangedStatement } from '../golden/changed-statements.js';
import type { CheckRun } from '../golden/outcome.js';
import type { Summary } from '../project/summary.js';
import type { FindingRule, Result } from '../report/result.js';
import type { ExplainMode, ExplainOptions } from '../session/environment.js';

/** What the command line asks of a document. */
export interface DocumentRequest {
  readonly mode: ExplainMode;
  readonly only: 'plan' | 'report' | 'summary' | undefined;
  /** The findings that fail the run. */
  readonly failOn: readonly FindingRule[];
}

/** Takes results as they come, and keeps only what it will show of them. */
export interface RunDocument {
  /** What each result must hold. */
  readonly needs: ExplainOptions;
  add(result: Result): void;
  text(summary: Summary): string | Promise<string>;
}

export interface DocumentFormat {
  start(request: DocumentRequest): RunDocument;
  /** For a format that shows what `check` found in detail. It is given each such statement before `check` is called. */
  addChanged?(statement: ChangedStatement): void;
  /** `command` accepts the differences, where there are any. */
  check(run: CheckRun, command: string | undefined): string | Promise<string>;
}
