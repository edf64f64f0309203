// Which alerts a run and a check come to.
import { type CheckRun, comparedNothing } from '../../golden/outcome.js';
import type { RankedFinding, Summary } from '../../project/summary.js';
import { findingText, placeOf } from '../../report/place.js';
import { sizeText } from '../../report/ranking.js';
import type { Result } from '../../report/result.js';
import { assumptionLines } from '../check-assumptions.js';
import { allNotes, type Note } from '../check-notes.js';
import { bulkLines, nothingComparedText } from '../check-text.js';
import type { DocumentFormat, DocumentRequest, RunDocument } from '../document.js';
import { FindingDetails } from '../finding-details.js';
import { type Alert, sarifText } from './log.js';
import { levelOf, type RuleId } from './rules.js';

class RunLog implements RunDocument {
  readonly needs = { tree: false };
  private readonly details = new FindingDetails();
  private readonly failures: Alert[] = [];
  private readonly assumed: Pick<Result, 'file' | 'assumptions'>[] = [];

  constructor(private readonly request: DocumentRequest) {}

  add(result: Result): void {
    const { file, assumptions, error } = result;
    this.details.add(result);
    if (assumptions) this.assumed.push({ file, assumptions });
    if (!error) return;
    const { condition, message, column, length } = error;
    const place = { ...placeOf(error, result), column, length };
    this.failures.push({ ...place, rule: 'cannot-plan', level: 'error', message: `${condition}: ${message}` });
  }

  text({ findings, skipped, interrupted }: Summary): string {
    return sarifText(
      [...this.failures, ...findings.map((finding) => this.alertOf(finding))],
      assumptionLines({ outcomes: this.assumed, assumptions: [], skipped }),
      interrupted ? 'The run was interrupted.' : undefined,
    );
  }

  private alertOf(finding: RankedFinding): Alert {
    const { rule, file, cell, line, bytes } = finding;
    const { sentences, related } = this.details.of(finding);
    const size = sizeText(finding);
    return {
      rule,
      level: this.request.failOn.includes(rule) ? 'error' : levelOf(rule),
      message: [`${findingText(finding)}${size ? ` (${size})` : ''}.`, ...sentences].join(' '),
      ...{ file, cell, line, bytes, related },
    };
  }
}

const RULE_OF: Readonly<Record<Exclude<Note['kind'], 'finding'>, RuleId>> = {
  error: 'cannot-plan',
  regression: 'more-work',
  differs: 'plan-differs',
  missing: 'golden-missing',
  obsolete: 'golden-obsolete',
};

function checkLog(run: CheckRun): string {
  const alerts = allNotes(run).map(
    ({ file, cell, line, message, fails, ...note }): Alert => ({
      rule: note.kind === 'finding' ? note.rule : RULE_OF[note.kind],
      level: fails ? 'error' : 'note',
      ...{ file, cell, line, message },
    }),
  );
  const fault = comparedNothing(run) ? nothingComparedText(run) : undefined;
  return sarifText(alerts, [...assumptionLines(run), ...bulkLines(run)], fault);
}

export const sarif: DocumentFormat = { start: (request) => new RunLog(request), check: checkLog };
