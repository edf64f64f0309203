import type { ChalkInstance } from 'chalk';
import { bytesText } from '../../support/bytes.js';
import { groupBy, partition } from '../../support/collections.js';
import { counted, listed, oneLine, times } from '../../support/text.js';
import { costliestFirst } from '../cost.js';
import { runsText } from '../findings.js';
import { shortName } from '../plan-qualities.js';
import type { CteResult, Finding, Result, TableResult, WhatIf } from '../result.js';

const REASONS: Readonly<Record<CteResult['reason'], string>> = {
  forced: 'forced',
  'materialized-option': 'marked MATERIALIZED',
  'not-materialized-option': 'marked NOT MATERIALIZED',
  'always-inline': 'always inlined',
  'single-reference': 'referenced once',
  deterministic: 'deterministic',
  correlated: 'reads an outer query',
  'non-deterministic': 'non-deterministic',
  unreferenced: 'never read',
  'multi-insert': 'in a multi-insert',
  'legacy-command': 'spark.sql.legacy.inlineCTEInCommands',
  'legacy-precedence': 'LEGACY ctePrecedencePolicy',
};

const KEYWORD_NOTE =
  "Spark up to 4.1 has no MATERIALIZED. There, run CACHE TABLE name AS <the CTE's query> first, or write it to a staging table.";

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
  const phrases = reads.map(
    ([runs, tables]) =>
      `${listed(
        tables.map(([table]) => nameOf(table)),
        4,
      )} ${times(runs)}`,
  );
  if (phrases.length > 0) parts.push(`reads ${phrases.join(', ')}`);
  if (cte.perStep) parts.push('and again at every level of a recursion');
  return parts.join(', ') + (cte.uncertain ? ' (could differ with the real schema)' : '');
}

function whatIfLine({ option, message, recommended }: WhatIf, paint: ChalkInstance): string {
  const verdict = recommended ? paint.green('Recommended.') : option === 'none' ? 'Keep it.' : 'Not recommended.';
  return `${option === 'none' ? 'Without' : 'With'} MATERIALIZED: ${sentence(message)} ${verdict}`;
}

interface Entry {
  readonly cte: CteResult;
  readonly findings: readonly Finding[];
}

/** A CTE that repeats only cheap work, or only because its reader does, needs no more than its counts. */
function needsDetail({ cte, findings }: Entry): boolean {
  return (
    cte.option === 'MATERIALIZED' ||
    !!cte.whatIf?.recommended ||
    findings.some(({ rule }) => rule !== 'recomputed' || cte.references > 1) ||
    (cte.references > 1 && (cte.reads ?? 0) > 1)
  );
}

function details(entry: Entry, paint: ChalkInstance): string[] {
  const { cte, findings } = entry;
  const warnings = findings.map(({ rule, message }) => `${paint.yellow(`${rule}:`)} ${sentence(message)}`);
  if (!needsDetail(entry)) return warnings;
  const worthTrying = cte.whatIf && (findings.length > 0 || cte.whatIf.recommended || cte.option === 'MATERIALIZED');
  return [
    ...warnings,
    ...(cte.repeated?.length && findings.every(({ rule }) => rule !== 'recomputed')
      ? [`Partly shared: ${sentence(runsText(cte.repeated))}`]
      : []),
    ...(cte.causes ?? []).map(
      ({ message }, index) => `${index === 0 ? 'Not shared:' : '      also:'} ${sentence(message)}`,
    ),
    ...(cte.whatIf && worthTrying ? [whatIfLine(cte.whatIf, paint)] : []),
  ];
}

function cteSection(result: Result, paint: ChalkInstance): string[] {
  const { ctes = [], tables = [], findings = [] } = result;
  const keyOf = (name: string, { line, file }: Finding | CteResult): string => JSON.stringify([name, line, file]);
  const findingsByCte = groupBy(findings, (finding) => keyOf(finding.cte, finding));
  const entries = ctes.toSorted(costliestFirst(tables)).map((cte): Entry => {
    const own = findingsByCte.get(keyOf(cte.name, cte)) ?? [];
    // Each use of a view declares its CTEs again.
    findingsByCte.delete(keyOf(cte.name, cte));
    return { cte, findings: own };
  });
  const isPlain = ({ cte, findings: own }: Entry): boolean =>
    cte.reason === 'single-reference' && cte.copies === 1 && cte.computed === 1 && own.length === 0;
  const [plain, notable] = partition(entries, isPlain);
  const nameOf = tableNames(tables);
  const title = (cte: CteResult): string =>
    `${paint.bold(oneLine(cte.name))} ${paint.dim(`(${oneLine(cte.file ?? result.file)}:${cte.line})`)}`;
  const brief = ({ cte }: Entry): string =>
    `${oneLine(cte.name)} ${paint.dim(`(${cte.file ? `${oneLine(cte.file)}:` : 'line '}${cte.line})`)}`;
  const folded = plain.length > 2;
  const lines = (folded ? notable : [...notable, ...plain]).flatMap((entry) => {
    const { cte } = entry;
    const heading = `${title(cte)}  ${cte.decision}: ${REASONS[cte.reason]}`;
    const body = cte.decision === 'unused' ? [] : [countsLine(cte, nameOf), ...details(entry, paint)];
    return [heading, ...body.map((line) => `  ${line}`)];
  });
  if (folded)
    lines.push(`${plain.length} CTEs inlined: 1 reference each, computed once`, `  ${plain.map(brief).join(', ')}`);
  if (ctes.some(({ whatIf }) => whatIf?.recommended && whatIf.option === 'MATERIALIZED'))
    lines.push(paint.dim(KEYWORD_NOTE));
  return lines;
}

function scanSection({ tables = [] }: Result): string[] {
  const nameOf = tableNames(tables);
  const volume = ({ scans, bytes }: TableResult): number => scans * Number(bytes ?? 0);
  const entries = tables
    .toSorted((a, b) => volume(b) - volume(a) || b.scans - a.scans)
    .map(({ name, scans, inRecursion = 0, bytes }) => {
      const total = scans + inRecursion;
      const size =
        bytes === undefined ? [] : [`${total > 1 ? `${total} x ` : ''}${bytesText(BigInt(bytes)).replace('.0 ', ' ')}`];
      const notes = [...size, ...(inRecursion > 0 ? [`${inRecursion} in a recursion`] : [])];
      return `${nameOf(name)} ${total}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
    });
  return entries.length > 0 ? [entries.join('   ')] : [];
}

/** The sections that have something to say, each a block of lines. */
export function reportSections(result: Result, paint: ChalkInstance): string[] {
  const sections: [string, readonly string[]][] = [
    ['CTEs', cteSection(result, paint)],
    ['Scans', scanSection(result)],
    ['Assumptions', (result.assumptions ?? []).map(({ message }) => oneLine(message))],
  ];
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${paint.bold(`== ${title} ==`)}\n${lines.join('\n')}\n`);
}
