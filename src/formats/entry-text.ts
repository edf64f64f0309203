// What the text says of one CTE or view.
import type { ChalkInstance } from 'chalk';
import { baseName } from '../report/lines.js';
import { placeOf, placeText } from '../report/place.js';
import { sizeText } from '../report/ranking.js';
import { runsText } from '../report/repeated-work.js';
import type { CteResult, Excerpt, Finding, Result } from '../report/result.js';
import { groupBy } from '../support/collections.js';
import { counted, inert, listed, oneLine, times } from '../support/text.js';
import { tableNames } from './scans-text.js';
import { cut, wrapped } from './wrap.js';

export interface Entry {
  readonly cte: CteResult;
  readonly isView: boolean;
  /** How many declarations it stands for: each use of a view declares its CTEs again. */
  readonly uses: number;
  readonly findings: readonly Finding[];
}

export interface Page {
  readonly result: Result;
  readonly paint: ChalkInstance;
  readonly width: number;
}

const MOST_CAUSES = 2;

const REASONS: Readonly<Record<CteResult['reason'], string>> = {
  forced: 'forced',
  'rule-excluded': 'InlineCTE is excluded',
  'materialized-option': 'marked MATERIALIZED',
  'not-materialized-option': 'marked NOT MATERIALIZED',
  'always-inline': 'always inlined',
  'single-reference': 'referenced once',
  deterministic: 'deterministic',
  correlated: 'reads an outer query',
  'on-purpose': 'shared on purpose',
  'non-deterministic': 'non-deterministic',
  unreferenced: 'never read',
  'multi-insert': 'in a multi-insert',
  'row-level-write': 'in a MERGE, UPDATE or DELETE',
  command: 'in a write, where this Spark keeps no CTE',
  'legacy-command': 'spark.sql.legacy.inlineCTEInCommands',
  'legacy-precedence': 'LEGACY ctePrecedencePolicy',
};

const sentence = (text: string): string => `${oneLine(text)}.`;

/** For a list, in which a folder would take most of the room. */
function shortPlace(part: Pick<CteResult, 'line' | 'file' | 'cell'>, result: Result): string {
  const place = placeOf(part, result);
  return placeText({ ...place, file: baseName(place.file) });
}

export const briefPlace = (cte: CteResult, result: Result): string =>
  cte.file || cte.cell ? shortPlace(cte, result) : `line ${cte.line}`;

function countsLine(cte: CteResult, nameOf: (table: string) => string): string {
  const parts = [counted(cte.references, 'reference')];
  if (cte.copies !== cte.references) parts.push(counted(cte.copies, 'copy', 'copies'));
  if (cte.computed !== undefined) parts.push(cte.computed === 0 ? 'optimized away' : `computed ${times(cte.computed)}`);
  const reads = [...groupBy(Object.entries(cte.tables ?? {}), ([, runs]) => runs)].sort(([a], [b]) => b - a);
  for (const [index, [runs, tables]] of reads.entries()) {
    if (index > 0 && runs === 1) break;
    const names = tables.map(([table]) => nameOf(table));
    parts.push(`${index === 0 ? 'reads ' : ''}${listed(names, 4)} ${times(runs)}`);
  }
  if (cte.perStep) parts.push('and again at every level of a recursion');
  return parts.join(', ') + (cte.uncertain ? ' (could differ with the real schema)' : '');
}

function findingLine(finding: Finding, paint: ChalkInstance): string {
  const { rule, message, remedy } = finding;
  const size = (finding.bytes ?? finding.leastBytes) && sizeText(finding);
  const said = sentence(size ? `${message} (${size})` : message);
  return `${paint.yellow(`${rule}:`)} ${said}${remedy ? ` ${sentence(remedy)}` : ''}`;
}

function excerptLines(excerpts: readonly Excerpt[], cte: CteResult, { result, paint, width }: Page): string[] {
  const places = excerpts.map((excerpt) =>
    excerpt.file === cte.file && excerpt.cell === cte.cell ? `${excerpt.line}` : shortPlace(excerpt, result),
  );
  const widest = Math.max(...places.map(({ length }) => length));
  return excerpts.map(({ text }, index) =>
    paint.dim(cut(`    ${places[index]?.padStart(widest)} | ${oneLine(text.replaceAll('\t', ' '))}`, width)),
  );
}

/** The first cause is the one to show in the SQL. The JSON has them all. */
function causeLines({ cte, findings }: Entry, page: Page): string[] {
  return (cte.causes ?? [])
    .slice(0, findings.length > 0 ? MOST_CAUSES : 1)
    .flatMap(({ message, excerpts }, index) => [
      ...wrapped(`  ${index === 0 ? 'Not shared:' : 'Also,'} ${sentence(message)}`, page.width),
      ...(index === 0 ? excerptLines(excerpts, cte, page) : []),
    ]);
}

function whatIfLines({ cte: { whatIf }, isView }: Entry, { paint, width }: Page): string[] {
  if (!whatIf) return [];
  const { option, message, recommended, workaround, script } = whatIf;
  const change = isView ? 'As one MATERIALIZED CTE' : `${option === 'none' ? 'Without' : 'With'} MATERIALIZED`;
  const verdict = oneLine(whatIf.verdict);
  const lines = wrapped(`  ${change}: ${sentence(message)} ${recommended ? paint.green(verdict) : verdict}`, width);
  if (!workaround) return lines;
  // A script is there to be pasted, so its lines stay as they are.
  return [
    ...lines,
    ...(script
      ? inert(workaround)
          .split('\n')
          .map((line) => `    ${line}`)
      : wrapped(`  ${oneLine(workaround)}`, width)),
  ];
}

/** Constants that are folded twice cost nothing. */
export const hasDetails = ({ cte, findings }: Entry): boolean =>
  cte.decision !== 'unused' && (findings.length > 0 || (cte.reads ?? 0) > 1 || cte.option === 'MATERIALIZED');

function detailLines(entry: Entry, page: Page): string[] {
  const { cte, findings } = entry;
  const { repeated = [] } = cte;
  const saidAbove =
    findings.some(({ rule }) => rule === 'recomputed') || repeated.every(({ operator }) => operator.startsWith('scan'));
  const opening = [
    ...findings.map((finding) => findingLine(finding, page.paint)),
    ...(saidAbove ? [] : [`Partly shared: ${sentence(runsText(repeated))}`]),
  ];
  return [
    ...opening.flatMap((line) => wrapped(`  ${line}`, page.width)),
    ...causeLines(entry, page),
    ...whatIfLines(entry, page),
  ];
}

export function entryLines(entry: Entry, page: Page): string[] {
  const { result, paint, width } = page;
  const { cte, isView, uses } = entry;
  const decision = `  ${cte.decision}: ${REASONS[cte.reason]}${uses > 1 ? `; declared ${times(uses)}, each as follows` : ''}`;
  const place = paint.dim(`(${placeText(placeOf(cte, result))})`);
  const heading = `${paint.bold(oneLine(cte.name))} ${place}${isView ? '' : decision}`;
  if (cte.decision === 'unused') return [heading];
  return [
    heading,
    ...wrapped(`  ${countsLine(cte, tableNames(result.tables ?? []))}`, width),
    ...(cte.caveat ? wrapped(`  Not certain: ${sentence(cte.caveat)}`, width) : []),
    ...(hasDetails(entry) ? detailLines(entry, page) : []),
  ];
}
