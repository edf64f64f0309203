// What a run's ranked findings lack: why each comes about, and what would end it.
import type { RankedFinding } from '../project/summary.js';
import { type Place, placeOf, subjectOf } from '../report/place.js';
import type { Finding, Result } from '../report/result.js';

const keyOf = (finding: Finding | RankedFinding, { file, cell, line }: Place): string =>
  JSON.stringify([file, cell, line, finding.rule, subjectOf(finding) ?? finding.message]);

/** Causes and what-ifs are about these. */
const REPEATS: readonly Finding['rule'][] = ['recomputed', 'materialized-not-shared'];

function sentencesOf(finding: Finding, { ctes = [], views = [] }: Result): string[] {
  const subject = (finding.view === undefined ? ctes : views).find(
    ({ name, line, file, cell }) =>
      name === subjectOf(finding) && line === finding.line && file === finding.file && cell === finding.cell,
  );
  const remedy = finding.remedy ? [`${finding.remedy}.`] : [];
  if (!subject || !REPEATS.includes(finding.rule)) return remedy;
  const { causes = [], whatIf, uncertain } = subject;
  return [
    ...causes.slice(0, 1).map(({ message }) => `Not shared: ${message}.`),
    ...(whatIf
      ? [`${whatIf.option === 'none' ? 'If inlined' : 'If shared'}: ${whatIf.message}. ${whatIf.verdict}`]
      : []),
    // A script is too long for a sentence, and the statement's report has it.
    ...(whatIf?.workaround && !whatIf.script ? [whatIf.workaround] : []),
    ...remedy,
    ...(uncertain ? ['This rests on a guessed schema, and could differ with the real one.'] : []),
  ];
}

interface Details {
  /** Whole sentences, which may hold users' text. */
  readonly sentences: readonly string[];
  /** Where else the same work is written. */
  readonly related: readonly Place[];
}

export class FindingDetails {
  private readonly details = new Map<string, Details>();

  add(result: Result): void {
    for (const finding of result.findings ?? []) {
      const key = keyOf(finding, placeOf(finding, result));
      const related = (finding.places ?? []).slice(1).map((place) => placeOf(place, result));
      if (!this.details.has(key)) this.details.set(key, { sentences: sentencesOf(finding, result), related });
    }
  }

  of(finding: RankedFinding): Details {
    return this.details.get(keyOf(finding, finding)) ?? { sentences: [], related: [] };
  }
}
