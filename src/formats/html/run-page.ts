import { basename } from 'node:path';
import type { RankedFinding, Summary } from '../../project/summary.js';
import { type Place, placeOf, placeText, subjectOf } from '../../report/place.js';
import type { Finding, Result } from '../../report/result.js';
import type { ExplainOptions } from '../../session/environment.js';
import { commonPrefix } from '../../support/collections.js';
import type { DocumentRequest, RunDocument } from '../document.js';
import { countsText, skippedLines } from '../summary-text.js';
import type { PageData, RankedRemark, StatementRow } from './data.js';
import { htmlFile, pack } from './file.js';
import { findingsIn, remarkOf, statementData, statementRow } from './statement.js';

const keyOf = (finding: Omit<Finding, keyof Place>, place: Place): string =>
  JSON.stringify([placeText(place), finding.rule, subjectOf(finding)]);

/** The page of a statement or a project. Each result is packed as it comes, so a large run needs little memory. */
export class RunPage implements RunDocument {
  readonly needs: ExplainOptions;
  private readonly statements: StatementRow[] = [];
  private readonly found = new Map<string, RankedRemark['found'][number][]>();
  private readonly paths: string[][] = [];

  constructor({ mode, only }: DocumentRequest) {
    this.needs = { mode, tree: false, escape: true, drawing: only !== 'summary' };
  }

  add(result: Result): void {
    const statement = this.statements.length;
    const packed = this.needs.drawing ? pack(statementData(result)) : undefined;
    this.statements.push({ ...statementRow(result), packed });
    this.paths.push(result.file.split(/[\\/]/));
    for (const [remark, finding] of findingsIn(result).entries()) {
      const key = keyOf(finding, placeOf(finding, result));
      const found = this.found.get(key) ?? [];
      if (found.at(-1)?.statement !== statement) found.push({ statement, remark });
      this.found.set(key, found);
    }
  }

  text(summary: Summary): string {
    const { findings, failures, skipped } = summary;
    const notes: PageData['notes'] = [
      {
        title: 'Failures, by cause',
        lines: failures.map(
          (group) =>
            `${group.statements} ${group.condition}, first at ${placeText(group)}: ${group.message}${group.cure ? ` Pass ${group.cure}.` : ''}`,
        ),
      },
      { title: 'Skipped', lines: skippedLines(skipped, Infinity) },
    ];
    return htmlFile({
      kind: 'run',
      title: commonPrefix(this.paths).join('/') || basename(process.cwd()),
      verdict: { text: countsText(summary), tone: 'note' },
      remarks: findings.map((finding) => this.ranked(finding)),
      statements: this.statements,
      notes,
    });
  }

  private ranked(finding: RankedFinding): RankedRemark {
    const { bytes, leastBytes, advice, remedy } = finding;
    return {
      ...remarkOf(finding),
      place: placeText(finding),
      bytes: bytes ?? leastBytes,
      advice: advice ?? remedy,
      found: this.found.get(keyOf(finding, finding)) ?? [],
    };
  }
}
