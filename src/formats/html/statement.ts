// One result, in the words of the page.
import type { Drawing, DrawnDefinition } from '../../report/drawing/drawing.js';
import { type Place, placeOf, placeText, subjectOf } from '../../report/place.js';
import { GRAVITY, sizeText } from '../../report/ranking.js';
import type { CteResult, Finding, Result, WhatIf } from '../../report/result.js';
import { distinctBy } from '../../support/collections.js';
import { counted, times } from '../../support/text.js';
import { diagnostic } from '../diagnostics.js';
import { readLines } from '../reads-text.js';
import type { DefinitionNotes, Note, Remark, StatementData, StatementRemark, StatementRow } from './data.js';

const MOST_CAUSES = 3;

export function remarkOf(finding: Omit<Finding, keyof Place>): Remark {
  const gravity = GRAVITY[finding.rule];
  return {
    label: finding.rule,
    tone: gravity > 1 ? 'grave' : gravity > 0 ? 'waste' : 'note',
    subject: subjectOf(finding),
    message: finding.message,
    size: sizeText(finding),
  };
}

function isAt({ file, cell, line }: Place, drawing: Drawing, source: number | undefined, at: number): boolean {
  const there = drawing.sources[source ?? -1];
  return there?.file === file && there.cell === cell && at === line;
}

function definitionAt(place: Place, name: string, drawing: Drawing): number | undefined {
  const index = drawing.definitions.findIndex(
    (other) => other.name === name && isAt(place, drawing, other.extent.source, other.line),
  );
  return index < 0 ? undefined : index;
}

/** Each use of a view declares its CTEs again, which gives equal findings. */
export const findingsIn = ({ findings = [] }: Result): Finding[] =>
  distinctBy(findings, (finding) => JSON.stringify(finding));

function linked(finding: Finding, result: Result): StatementRemark {
  const { drawing } = result;
  const remark = { ...remarkOf(finding), remedy: finding.remedy };
  if (!drawing) return remark;
  const place = placeOf(finding, result);
  const definition = remark.subject === undefined ? undefined : definitionAt(place, remark.subject, drawing);
  const index = drawing.findings.findIndex(
    (other) =>
      other.rule === finding.rule &&
      other.definition === definition &&
      isAt(place, drawing, other.places[0]?.source, other.line),
  );
  return { ...remark, definition, finding: index < 0 ? undefined : index };
}

function whatIfNotes({ option, message, verdict, workaround, script }: WhatIf): Note[] {
  return [
    { title: option === 'none' ? 'If inlined' : 'If shared', text: `${message}. ${verdict}` },
    ...(workaround ? [{ title: 'How', text: workaround, isCode: script !== undefined }] : []),
  ];
}

function notesOn(uses: readonly CteResult[]): DefinitionNotes {
  const cte = uses.find(({ whatIf }) => whatIf) ?? uses[0];
  if (!cte) return { counts: '', references: 0, computed: 0, notes: [] };
  const { references, computed = 0, causes = [], whatIf } = cte;
  const runs =
    computed === 0
      ? 'optimized away'
      : `computed ${times(computed)}${cte.perStep ? ' at every level of a recursion' : ''}`;
  const doubt = cte.uncertain ? ' (could differ with the real schema)' : '';
  const each = uses.length > 1 ? `, in each of ${uses.length} uses` : '';
  return {
    counts:
      references === 0 ? 'never read' : `${cte.decision}, ${counted(references, 'reference')}, ${runs}${each}${doubt}`,
    references,
    computed,
    notes: [
      ...causes.slice(0, MOST_CAUSES).map(({ message }) => ({ title: 'Not shared', text: message })),
      ...(cte.caveat ? [{ title: 'Not certain', text: cte.caveat }] : []),
      ...(whatIf ? whatIfNotes(whatIf) : []),
    ],
  };
}

export function statementData(result: Result): StatementData {
  const { drawing, explain, error, ctes = [], views = [], assumptions = [] } = result;
  const usesOf = ({ name, extent, line }: DrawnDefinition): CteResult[] =>
    [...ctes, ...views].filter(
      (cte) => cte.name === name && drawing && isAt(placeOf(cte, result), drawing, extent.source, line),
    );
  return {
    drawing,
    explain,
    remarks: findingsIn(result).map((finding) => linked(finding, result)),
    definitions: (drawing?.definitions ?? []).map((definition) => notesOn(usesOf(definition))),
    fixes: [...ctes, ...views].flatMap(({ name, whatIf }) =>
      whatIf?.recommended ? `${whatIf.option === 'none' ? 'Inline' : 'Share'} ${name}: ${whatIf.message}` : [],
    ),
    facts: readLines(result),
    assumptions: assumptions.map(({ message }) => message),
    failures: error ? [diagnostic(error, result.file, false, result.cell)] : [],
  };
}

export function statementRow(result: Result): StatementRow {
  const { error, tables = [] } = result;
  const title = placeText(result);
  if (error) return { title, state: error.condition, tone: 'grave' };
  const findings = findingsIn(result);
  const isSized = tables.every(({ bytes }) => bytes !== undefined);
  return {
    title,
    state: findings.length > 0 ? counted(findings.length, 'finding') : 'no findings',
    tone: findings[0] ? remarkOf(findings[0]).tone : 'good',
    scans: tables.reduce((sum, { scans }) => sum + scans, 0),
    bytes: isSized ? tables.reduce((sum, { scans, bytes }) => sum + scans * Number(bytes), 0) : undefined,
  };
}
