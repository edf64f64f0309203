import type { ChalkInstance } from 'chalk';
import { costliestFirst } from '../report/cost.js';
import { placeOf, placeText, subjectOf } from '../report/place.js';
import { shortName } from '../report/plan-qualities.js';
import { runsText } from '../report/repeated-work.js';
import type { CteResult, Finding, Result, TableResult, WhatIf } from '../report/result.js';
import { briefBytes } from '../support/bytes.js';
import { at, distinctBy, groupBy, partition } from '../support/collections.js';
import { counted, listed, oneLine, times } from '../support/text.js';
import { findingSection } from './findings-text.js';
import { readLines } from './reads-text.js';

const REASONS: Readonly<Record<CteResult['reason'], string>> = {
  forced: 'forced',
  'rule-excluded': 'InlineCTE is excluded',
  'materialized-option': 'marked MATERIALIZED',
  'not-materialized-option': 'marked NOT MATERIALIZED',
  'always-inline': 'always inlined',
  'single-reference': 'referenced once',
  deterministic: 'deterministic',
  correlated: 'reads an outer query',
  'non-deterministic': 'non-deterministic',
  unreferenced: 'never read',
  'multi-insert': 'in a multi-insert',
  'row-level-write': 'in a MERGE, UPDATE or DELETE',
  command: 'in a write, where this Spark keeps no CTE',
  'legacy-command': 'spark.sql.legacy.inlineCTEInCommands',
  'legacy-precedence': 'LEGACY ctePrecedencePolicy',
};

const sentence = (text: string): string => `${oneLine(text)}.`;

/** Table names, short unless that would make two alike. */
function tableNames(tables: readonly TableResult[]): (name: string) => string {
  const byShort = groupBy(tables, ({ name }) => shortName(name));
  return (name) =>
    oneLine(byShort.get(shortName(name))?.length === 1 ? shortName(name) : name.replace(/^spark_catalog\./, ''));
}

function countsLine(cte: CteResult, nameOf: (table: string) => string): string {
  const parts = [counted(cte.references, 'reference')];
  if (cte.copies !== cte.references) parts.push(counted(cte.copies, 'copy', 'copies'));
  if (cte.computed !== undefined) parts.push(cte.computed === 0 ? 'optimized away' : `computed ${times(cte.computed)}`);
  const reads = [...groupBy(Object.entries(cte.tables ?? {}), ([, runs]) => runs)].sort(([a], [b]) => b - a);
  for (const [index, [runs, tables]] of reads.entries()) {
    const names = tables.map(([table]) => nameOf(table));
    parts.push(`${index === 0 ? 'reads ' : ''}${listed(names, 4)} ${times(runs)}`);
  }
  if (cte.perStep) parts.push('and again at every level of a recursion');
  return parts.join(', ') + (cte.uncertain ? ' (could differ with the real schema)' : '');
}

function verdictOf({ option, recommended, costs, scans }: WhatIf, isParsed: boolean, paint: ChalkInstance): string {
  if (recommended) return paint.green('Recommended.');
  if (option === 'none') return isParsed ? 'Keep it.' : 'That is no better, so get the same effect in another way.';
  const savesScans = costs.length === 0 && scans !== undefined && scans.after < scans.before;
  return savesScans ? 'That pays only if the CTE is much smaller than what it reads.' : 'Not recommended.';
}

interface Entry {
  readonly cte: CteResult;
  readonly uses: number;
  readonly findings: readonly Finding[];
}

function details({ cte, findings }: Entry, paint: ChalkInstance): string[] {
  const { causes = [], repeated = [], whatIf } = cte;
  const warnings = findings.map(({ rule, message }) => `${paint.yellow(`${rule}:`)} ${sentence(message)}`);
  // Constants that are folded twice cost nothing.
  if (findings.length === 0 && (cte.reads ?? 0) < 2 && cte.option !== 'MATERIALIZED') return [];
  const isParsed = !findings.some(({ rule }) => rule === 'needs-newer-spark');
  const saidAbove =
    findings.some(({ rule }) => rule === 'recomputed') || repeated.every(({ operator }) => operator.startsWith('scan'));
  return [
    ...warnings,
    ...(saidAbove ? [] : [`Partly shared: ${sentence(runsText(repeated))}`]),
    ...causes.map(({ message }, index) => `${index === 0 ? 'Not shared:' : '      also:'} ${sentence(message)}`),
    ...(whatIf
      ? [
          `${'kind' in cte ? 'As one MATERIALIZED CTE' : whatIf.option === 'none' ? 'Without MATERIALIZED' : 'With MATERIALIZED'}: ${sentence(whatIf.message)} ${verdictOf(whatIf, isParsed, paint)}`,
        ]
      : []),
  ];
}

/** The CTEs, costliest first, each with its findings. Each use of a view declares its CTEs again; like ones merge. */
function entriesOf(ctes: readonly CteResult[], { tables = [], findings = [] }: Result): Entry[] {
  const keyOf = (name: string | undefined, { line, file, cell }: Finding | CteResult): string =>
    JSON.stringify([name, line, file, cell]);
  const findingsByCte = groupBy(
    distinctBy(findings, (finding) => JSON.stringify(finding)),
    (finding) => keyOf(subjectOf(finding), finding),
  );
  const alike = groupBy(ctes.toSorted(costliestFirst(tables)), (cte) => JSON.stringify({ ...cte, whatIf: undefined }));
  return Array.from(alike.values(), (uses) => {
    const cte = uses.find(({ whatIf }) => whatIf) ?? at(uses, 0);
    const own = findingsByCte.get(keyOf(cte.name, cte)) ?? [];
    findingsByCte.delete(keyOf(cte.name, cte));
    return { cte, uses: uses.length, findings: own };
  });
}

const isPlain = ({ cte, uses, findings }: Entry): boolean =>
  cte.reason === 'single-reference' && uses === 1 && cte.computed === 1 && !cte.perStep && findings.length === 0;

/** It is repeated only because the CTE that reads it is, so that is where the fix belongs. */
const isBystander = ({ cte, findings }: Entry): boolean =>
  cte.repeatedBy !== undefined &&
  cte.reason === 'single-reference' &&
  findings.every(({ rule }) => rule === 'recomputed');

function cteSection(result: Result, paint: ChalkInstance): string[] {
  const [bystanders, rest] = partition(entriesOf(result.ctes ?? [], result), isBystander);
  const [plain, notable] = partition(rest, isPlain);
  const repeatedBy = groupBy(bystanders, ({ cte }) => `${cte.repeatedBy?.line} ${cte.repeatedBy?.name}`);
  const nameOf = tableNames(result.tables ?? []);
  const brief = (entries: readonly Entry[]): string =>
    entries
      .toSorted((a, b) => a.cte.line - b.cte.line)
      .map(
        ({ cte }) =>
          `${oneLine(cte.name)} ${paint.dim(`(${cte.file || cte.cell ? placeText(placeOf(cte, result)) : `line ${cte.line}`})`)}`,
      )
      .join(', ');
  const folded = plain.length > 1;
  const lines = (folded ? notable : [...notable, ...plain]).flatMap((entry) => {
    const { cte } = entry;
    const place = paint.dim(`(${placeText(placeOf(cte, result))})`);
    const along = repeatedBy.get(`${cte.line} ${cte.name}`);
    const body = [
      countsLine(cte, nameOf),
      ...details(entry, paint),
      ...(along ? [`Inlined into it, 1 reference each, and repeated with it: ${brief(along)}`] : []),
    ];
    const heading = `${paint.bold(oneLine(cte.name))} ${place}  ${cte.decision}: ${REASONS[cte.reason]}${entry.uses > 1 ? `; declared ${times(entry.uses)}, each as follows` : ''}`;
    return [heading, ...(cte.decision === 'unused' ? [] : body.map((line) => `  ${line}`))];
  });
  if (folded) lines.push(`${plain.length} CTEs inlined: 1 reference each, computed once`, `  ${brief(plain)}`);
  const workarounds = notable.flatMap(
    (entry) => (details(entry, paint).length > 0 && entry.cte.whatIf?.workaround) || [],
  );
  return [...lines, ...[...new Set(workarounds)].map((text) => paint.dim(text))];
}

/** A view with one reference is no news. */
function viewSection(result: Result, paint: ChalkInstance): string[] {
  const nameOf = tableNames(result.tables ?? []);
  const shared = (result.views ?? []).filter(({ references }) => references > 1);
  return entriesOf(shared, result).flatMap((entry) => [
    `${paint.bold(oneLine(entry.cte.name))} ${paint.dim(`(${placeText(placeOf(entry.cte, result))})`)}`,
    ...[countsLine(entry.cte, nameOf), ...details(entry, paint)].map((line) => `  ${line}`),
  ]);
}

function scanSection({ tables = [] }: Result): string[] {
  const nameOf = tableNames(tables);
  const volume = ({ scans, bytes }: TableResult): number => scans * Number(bytes ?? 0);
  const entries = tables
    .toSorted((a, b) => volume(b) - volume(a) || b.scans - a.scans)
    .map(({ name, scans, inRecursion = 0, bytes }) => {
      const total = scans + inRecursion;
      const size = bytes === undefined ? [] : [`${total > 1 ? `${total} x ` : ''}${briefBytes(BigInt(bytes))}`];
      const notes = [...size, ...(inRecursion > 0 ? [`${inRecursion} in a recursion`] : [])];
      return `${nameOf(name)} ${total}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
    });
  return entries.length > 0 ? [entries.join('   ')] : [];
}

/** The sections that have something to say, each a block of lines. */
export function reportSections(result: Result, paint: ChalkInstance): string[] {
  const sections: [string, readonly string[]][] = [
    ['CTEs', cteSection(result, paint)],
    ['Views', viewSection(result, paint)],
    ['Findings', findingSection(result, paint)],
    ['Scans', [...scanSection(result), ...readLines(result)]],
    ['Assumptions', (result.assumptions ?? []).map(({ message }) => oneLine(message))],
  ];
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${paint.bold(`== ${title} ==`)}\n${lines.join('\n')}\n`);
}
