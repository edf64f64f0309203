// What a run comes to: its counts, its failures by cause, and its findings, worst first.
import { type Place, placeOf, subjectOf } from '../report/place.js';
import { totalSize, worstFirst } from '../report/ranking.js';
import type { Finding, Result, Workload } from '../report/result.js';
import { isInjected } from '../sources/dbt/ephemerals.js';
import { compareText } from '../support/collections.js';
import { type FailureGroup, FailureGroups } from './failure-groups.js';
import type { ProjectFile, Skipped } from './project.js';

/** Its size is that of all the statements together. */
export interface RankedFinding extends Place, Omit<Finding, keyof Place> {
  /** How many statements have it, which is several for one in a view. */
  readonly statements: number;
  /** What the what-if recommends. */
  readonly advice?: string;
  /** The id of a dbt model that is better built as a table. Such a finding is of the whole run, and of no statement. */
  readonly model?: string;
}

/** The line of `--only summary --format json`. docs/result.schema.json describes the same. */
export interface Summary {
  readonly files: number;
  readonly statements: number;
  readonly planned: number;
  readonly failed: number;
  /** The plans that scan a table of unknown size. */
  readonly unsized: number;
  /** Ctrl-C ended the run, so all this is of its first files only. */
  readonly interrupted?: boolean;
  readonly skipped: readonly Skipped[];
  readonly failures: readonly FailureGroup[];
  readonly findings: readonly RankedFinding[];
}

function entryOf(finding: Finding, result: Result): RankedFinding {
  const { line, file, cell, ...said } = finding;
  const cte = result.ctes?.find(
    (other) => other.name === subjectOf(finding) && other.line === line && other.file === file && other.cell === cell,
  );
  const advice = cte?.whatIf?.recommended && (cte.whatIf.option === 'none' ? 'better inlined' : 'worth sharing');
  return { ...placeOf(finding, result), ...said, statements: 1, ...(advice && { advice }) };
}

function together(first: RankedFinding, next: RankedFinding): RankedFinding {
  const { bytes, leastBytes, ...rest } = first;
  return { ...rest, ...totalSize([first, next]), statements: first.statements + 1 };
}

/** Takes results as they come, and keeps only what the summary needs of them. */
export class Tally {
  /** Those of each dbt model's statements. */
  readonly workloads = new Map<string, Workload[]>();
  private readonly counts = { files: 0, statements: 0, planned: 0, failed: 0, unsized: 0 };
  private readonly entries = new Map<string, RankedFinding>();
  /** Creating a view runs nothing, so its findings count only where no reader has them. */
  private readonly ofViews = new Map<string, RankedFinding>();
  private readonly failures = new FailureGroups();
  private readonly skipped: Skipped[];

  constructor(skipped: readonly Skipped[]) {
    this.skipped = [...skipped];
  }

  addFile({ holdsSql, skipped }: ProjectFile): void {
    if (holdsSql) this.counts.files++;
    for (const part of skipped) this.skipped.push(part);
  }

  add(result: Result): void {
    const { model, workload, definesView } = result;
    if (model && workload && !definesView) this.workloads.set(model, [...(this.workloads.get(model) ?? []), workload]);
    this.counts.statements++;
    this.counts[result.error ? 'failed' : 'planned']++;
    if (result.error) this.failures.add(result.error, result);
    if (result.tables?.some(({ bytes }) => bytes === undefined)) this.counts.unsized++;
    // Each use of a view declares its CTEs again, which makes one finding of the statement.
    const own = new Map<string, RankedFinding>();
    for (const finding of result.findings ?? []) {
      const key = JSON.stringify([placeOf(finding, result), finding.rule, subjectOf(finding) ?? finding.message]);
      if (!own.has(key)) own.set(key, entryOf(finding, result));
    }
    const entries = definesView ? this.ofViews : this.entries;
    for (const [key, entry] of own) {
      const earlier = entries.get(key);
      entries.set(key, earlier ? together(earlier, entry) : entry);
    }
  }

  /** It takes the place of what single statements say of that model's being computed again. */
  addOfModel(finding: RankedFinding): void {
    for (const entries of [this.entries, this.ofViews])
      for (const [key, { rule, file, view, cte = '' }] of entries)
        if (rule === finding.rule && file === finding.file && (view !== undefined || isInjected(cte)))
          entries.delete(key);
    this.entries.set(finding.file, finding);
  }

  summary(interrupted: boolean): Summary {
    return {
      ...this.counts,
      ...(interrupted && { interrupted }),
      skipped: this.skipped.toSorted((a, b) => compareText(a.file, b.file)),
      failures: this.failures.largestFirst(),
      findings: [...new Map([...this.ofViews, ...this.entries]).values()].sort(worstFirst),
    };
  }
}
