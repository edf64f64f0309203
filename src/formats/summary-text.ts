// The summary of a run, on one screen.

import type { ChalkInstance } from 'chalk';
import type { FailureGroup } from '../project/failure-groups.js';
import type { Skipped } from '../project/project.js';
import type { Summary } from '../project/summary.js';
import { findingText, placeText } from '../report/place.js';
import { isUnsized, sizeText } from '../report/ranking.js';
import { groupBy } from '../support/collections.js';
import { counted, listed, oneLine, shellWord } from '../support/text.js';
import { cut, DEFAULT_WIDTH } from './wrap.js';

const MOST_FINDINGS = 5;
const MOST_FAILURES = 4;
const MOST_REASONS = 4;

const total = <T>(items: readonly T[], amount: (item: T) => number): number =>
  items.reduce((sum, item) => sum + amount(item), 0);

/** A line for each reason, the commonest first. */
export function skippedLines(skipped: readonly Skipped[], mostPlaces = 3): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, places]) => `${listed(places.map(placeText), mostPlaces)}: ${oneLine(reason)}`);
}

class Page {
  readonly lines: string[] = [];

  constructor(
    readonly paint: ChalkInstance,
    private readonly width: number,
  ) {}

  heading(title: string, rest: string): void {
    this.lines.push('', `${this.paint.bold(title)}${rest}`);
  }

  /** A place is never cut, since it must be copied or clicked. What is said of it is. */
  entry(head: string, detail: string): void {
    this.lines.push(`  ${head}`, cut(`    ${oneLine(detail)}`, this.width));
  }
}

function addFindings({ findings, unsized }: Summary, page: Page): void {
  if (findings.length === 0) return;
  const byRule = Array.from(
    groupBy(findings, ({ rule }) => rule),
    ([rule, all]) => `${all.length} ${rule}`,
  );
  page.heading('Findings, worst first', ` (${byRule.join(', ')})`);
  for (const finding of findings.slice(0, MOST_FINDINGS)) {
    const { rule, statements, advice } = finding;
    const notes = [sizeText(finding), statements > 1 && !finding.model && `in ${statements} statements`, advice].filter(
      Boolean,
    );
    const head = `${placeText(finding)}  ${page.paint.yellow(rule)}${notes.length > 0 ? `: ${notes.join(', ')}` : ''}`;
    page.entry(head, findingText(finding));
    // No report of a single file says this.
    if (finding.model && finding.remedy) page.lines.push(`    ${oneLine(finding.remedy)}`);
  }
  const { file } = findings.find(({ model }) => !model) ?? {};
  const sizes = unsized > 0 && findings.some(isUnsized);
  if (sizes)
    page.lines.push('  Work of unknown size ranks by the operators repeated. For bytes, pass --size or --schema.');
  if (file) page.lines.push(`  For the causes and the fix: cte-explain --only report ${shellWord(oneLine(file))}`);
}

function addFailures(failures: readonly FailureGroup[], page: Page): void {
  if (failures.length === 0) return;
  page.heading('Failures, by cause', '');
  for (const failure of failures.slice(0, MOST_FAILURES)) {
    const { statements, files, condition, cure, message } = failure;
    const where = statements > 1 ? ` in ${counted(files, 'file')}, first at` : ' at';
    const head = `${statements} ${page.paint.red(oneLine(condition))}${where} ${placeText(failure)}`;
    page.entry(head, cure ? `Pass ${cure}. ${message}` : message);
  }
  const rest = failures.slice(MOST_FAILURES);
  if (rest.length > 0)
    page.lines.push(
      `  and ${total(rest, (group) => group.statements)} more, of ${counted(rest.length, 'other cause')}`,
    );
}

function addSkipped(skipped: readonly Skipped[], page: Page): void {
  if (skipped.length === 0) return;
  page.heading('Skipped', '');
  const lines = skippedLines(skipped, 2);
  for (const line of lines.slice(0, MOST_REASONS)) page.lines.push(`  ${line}`);
  if (lines.length > MOST_REASONS)
    page.lines.push(`  and more, for ${counted(lines.length - MOST_REASONS, 'other reason')}`);
}

export function countsText({ files, statements, planned, failed, skipped, findings, interrupted }: Summary): string {
  const outcome = `${planned} planned, ${failed} failed${skipped.length > 0 ? `; ${skipped.length} skipped` : ''}`;
  return `${interrupted ? 'Interrupted after ' : ''}${counted(files, 'file')}, ${counted(statements, 'statement')}: ${outcome}.${planned > 0 && findings.length === 0 ? ' No findings.' : ''}`;
}

export function summaryText(summary: Summary, paint: ChalkInstance, width = DEFAULT_WIDTH): string {
  const { skipped, failures, findings } = summary;
  const page = new Page(paint, width);
  page.lines.push(paint.bold('== Summary =='), countsText(summary));
  addFindings(summary, page);
  addFailures(failures, page);
  addSkipped(skipped, page);
  if (findings.length > MOST_FINDINGS || failures.length > MOST_FAILURES || skipped.length > 1)
    page.lines.push('', paint.dim('The whole lists: --only summary --format json'));
  return `${page.lines.join('\n')}\n`;
}
