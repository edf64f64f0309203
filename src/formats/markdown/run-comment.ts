// A run as a comment on a pull request: its findings worst first, its failures, and the details folded away.
import type { FailureGroup } from '../../project/failure-groups.js';
import type { RankedFinding, Summary } from '../../project/summary.js';
import { placeText, shownSubject } from '../../report/place.js';
import { sizeText, worstFirst } from '../../report/ranking.js';
import type { Finding, Result } from '../../report/result.js';
import type { ExplainOptions } from '../../session/environment.js';
import { counted } from '../../support/text.js';
import { assumptionLines } from '../check-assumptions.js';
import { palette } from '../diagnostics.js';
import type { DocumentRequest, RunDocument } from '../document.js';
import { FindingDetails } from '../finding-details.js';
import { countsText } from '../summary-text.js';
import { resultText } from '../text.js';
import { clipped, code, codeElement, fenced, fitting, folded, MAX_COMMENT_LENGTH, prose } from './blocks.js';

/** The findings after these are folded away. */
const OPEN_FINDINGS = 10;
const MAX_SENTENCE_LENGTH = 600;
const MAX_PLAN_LENGTH = 15_000;
const MAX_NOTES_LENGTH = 4_000;
/** For the headings, and the lines that say what was left out. */
const RESERVED_LENGTH = 600;

const sentence = (text: string): string => prose(clipped(text, MAX_SENTENCE_LENGTH));
const item = (head: string, lines: readonly string[]): string => `- ${[head, ...lines].join('\\\n  ')}\n`;

function failureItem(failure: FailureGroup): string {
  const { condition, statements, files, cure, message } = failure;
  const where = statements > 1 ? `in ${counted(statements, 'statement')} of ${counted(files, 'file')}, first at` : 'at';
  return item(`${code(condition)} ${where} ${code(placeText(failure))}`, [
    sentence(message),
    ...(cure ? [`Pass ${code(cure)}.`] : []),
  ]);
}

function leftOut(all: readonly string[], shown: readonly string[], noun: string): string {
  const count = all.length - shown.length;
  return count > 0 ? `\nLeft out, to fit a comment: ${counted(count, noun)}.\n` : '';
}

export class RunComment implements RunDocument {
  readonly needs: ExplainOptions;
  private readonly details = new FindingDetails();
  private readonly statements: { worst: Finding | undefined; block: string }[] = [];
  private readonly assumed: Pick<Result, 'file' | 'assumptions'>[] = [];

  constructor(private readonly request: DocumentRequest) {
    this.needs = { mode: request.mode, tree: false, escape: true };
  }

  add(result: Result): void {
    const { file, assumptions, findings = [] } = result;
    const { only } = this.request;
    this.details.add(result);
    if (assumptions) this.assumed.push({ file, assumptions });
    // The first is kept in case it is the only one.
    if (only === 'summary' || !(findings.length > 0 || only === 'plan' || this.statements.length === 0)) return;
    const blocks = (only ? [only] : (['report', 'plan'] as const)).map((part) =>
      fenced(clipped(resultText(result, { only: part, raw: false, paint: palette(false) }), MAX_PLAN_LENGTH), 'text'),
    );
    this.statements.push({ worst: findings[0], block: folded(codeElement(placeText(result)), blocks.join('')) });
  }

  text(summary: Summary): string {
    const head = `## cte-explain\n\n${countsText(summary)}\n`;
    const noteLines = assumptionLines({ outcomes: this.assumed, assumptions: [], skipped: summary.skipped });
    const notes = folded(
      'Assumptions and skipped files',
      fenced(clipped(noteLines.join('\n'), MAX_NOTES_LENGTH), 'text'),
    );
    let room = MAX_COMMENT_LENGTH - RESERVED_LENGTH - head.length - notes.length;
    const take = (blocks: readonly string[], share = 1): string[] => {
      const taken = fitting(blocks, room * share);
      room -= taken.join('').length;
      return taken;
    };
    const failures = summary.failures.map(failureItem);
    const findings = summary.findings.map((finding) => this.findingItem(finding));
    const statements = this.statementBlocks(summary);
    const [someFailures, someFindings, someStatements] = [take(failures, 0.2), take(findings), take(statements)];
    const more = someFindings.slice(OPEN_FINDINGS);
    return [
      head,
      findings.length > 0 && `### Findings, worst first\n\n${someFindings.slice(0, OPEN_FINDINGS).join('')}`,
      more.length > 0 && folded(counted(more.length, 'more finding'), `${more.join('')}\n`),
      leftOut(findings, someFindings, 'finding'),
      failures.length > 0 &&
        `### Failures, by cause\n\n${someFailures.join('')}${leftOut(failures, someFailures, 'cause')}`,
      statements.length > 0 &&
        `### Statements\n\n${someStatements.join('')}${leftOut(statements, someStatements, 'statement')}`,
      notes,
    ]
      .flatMap((part) => (part ? `${part.trim()}\n` : []))
      .join('\n');
  }

  private findingItem(finding: RankedFinding): string {
    const { rule, message, statements } = finding;
    const subject = shownSubject(finding);
    const notes = [sizeText(finding), statements > 1 && `in ${statements} statements`].filter(Boolean).join(', ');
    const about = subject === undefined ? '' : `${code(clipped(subject, MAX_SENTENCE_LENGTH))}: `;
    return item(`**${rule}** at ${code(placeText(finding))}${notes && `: ${notes}`}`, [
      about + sentence(`${message}.`),
      ...this.details.of(finding).sentences.map(sentence),
    ]);
  }

  private statementBlocks({ statements }: Summary): string[] {
    const showsAll = statements === 1 || this.request.only === 'plan';
    const ranked = this.statements.flatMap(({ worst, block }) => (worst ? [{ worst, block }] : []));
    const shown = showsAll ? this.statements : ranked.sort((a, b) => worstFirst(a.worst, b.worst));
    return shown.map(({ block }) => block).filter(Boolean);
  }
}
