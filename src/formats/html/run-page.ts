import { basename } from 'node:path';
import type { RankedFinding, Summary } from '../../project/summary.js';
import { type Place, placeOf, placeText, subjectOf } from '../../report/place.js';
import type { Finding, Result } from '../../report/result.js';
import type { ExplainOptions } from '../../session/environment.js';
import { isInjected } from '../../sources/dbt/ephemerals.js';
import { at, commonPrefix } from '../../support/collections.js';
import type { DocumentRequest, RunDocument } from '../document.js';
import { countsText, skippedLines } from '../summary-text.js';
import type { PageData, RankedRemark, Route, StatementRow } from './data.js';
import { htmlFile, pack } from './file.js';
import { findingsIn, remarkOf, statementData, statementRow } from './statement.js';

const keyOf = (finding: Omit<Finding, keyof Place>, place: Place): string =>
  JSON.stringify([placeText(place), finding.rule, subjectOf(finding) ?? finding.message]);

/** The page of a statement or a project. Each result is packed as it comes, so a large run needs little memory. */
export class RunPage implements RunDocument {
  readonly needs: ExplainOptions;
  private readonly statements: StatementRow[] = [];
  /** By the key of a finding, or the file of a dbt model that they read. */
  private readonly found = new Map<string, Route[]>();
  private readonly paths: string[][] = [];

  constructor({ mode, only }: DocumentRequest) {
    this.needs = { mode, tree: false, escape: true, drawing: only !== 'summary' };
  }

  add(result: Result): void {
    const statement = this.statements.length;
    const packed = this.needs.drawing ? pack(statementData(result)) : undefined;
    this.statements.push({ ...statementRow(result), packed });
    this.paths.push(result.file.split(/[\\/]/));
    const note = (key: string, chosen: Route['chosen']): void => {
      const found = this.found.get(key) ?? [];
      if (found.at(-1)?.statement !== statement) found.push({ statement, chosen });
      this.found.set(key, found);
    };
    for (const [index, finding] of findingsIn(result).entries())
      note(keyOf(finding, placeOf(finding, result)), { kind: 'remark', index });
    const { definitions = [], sources = [] } = (result.model && !result.definesView && result.drawing) || {};
    for (const [index, { name, kind, extent }] of definitions.entries())
      if (kind === 'view' || isInjected(name)) note(at(sources, extent.source).file, { kind: 'definition', index });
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
    const { bytes, leastBytes, advice, remedy, model, file } = finding;
    return {
      ...remarkOf(finding),
      place: placeText(finding),
      bytes: bytes ?? leastBytes,
      advice: remedy ?? advice,
      found: this.found.get(model ? file : keyOf(finding, finding)) ?? [],
    };
  }
}
