// The report on one statement: what gets an entry of its own, in what order, and what is only listed.
import type { ChalkInstance } from 'chalk';
import { costliestFirst } from '../report/cost.js';
import { subjectOf } from '../report/place.js';
import type { CteResult, Finding, Result } from '../report/result.js';
import { at, distinctBy, groupBy, partition } from '../support/collections.js';
import { counted, oneLine } from '../support/text.js';
import { assumptionLines } from './assumptions-text.js';
import { briefPlace, type Entry, entryLines, hasDetails, type Page } from './entry-text.js';
import { findingSection } from './findings-text.js';
import { readLines } from './reads-text.js';
import { scanLines } from './scans-text.js';
import { DEFAULT_WIDTH, wrapped } from './wrap.js';

/** Past this many entries, those that only repeat work, and for which nothing is recommended, are merely listed. */
const MOST_DETAILED = 4;
/** Past this many, so are the entries that have nothing but their counts. */
const MOST_QUIET = 3;
const MOST_NAMES = 8;

/** Those with findings come first, in the findings' order, and then the costliest. Like declarations merge. */
function entriesOf(ctes: readonly CteResult[], isView: boolean, { tables = [], findings = [] }: Result): Entry[] {
  const keyOf = (name: string | undefined, { line, file, cell }: Finding | CteResult): string =>
    JSON.stringify([name, line, file, cell]);
  const findingsByCte = groupBy(
    distinctBy(findings, (finding) => JSON.stringify(finding)),
    (finding) => keyOf(subjectOf(finding), finding),
  );
  const alike = groupBy(ctes.toSorted(costliestFirst(tables)), (cte) => JSON.stringify({ ...cte, whatIf: undefined }));
  const entries = Array.from(alike.values(), (uses) => {
    const cte = uses.find(({ whatIf }) => whatIf) ?? at(uses, 0);
    const own = findingsByCte.get(keyOf(cte.name, cte)) ?? [];
    findingsByCte.delete(keyOf(cte.name, cte));
    return { cte, isView, uses: uses.length, findings: own };
  });
  const rank = ({ findings: [worst] }: Entry): number =>
    worst && worst.rule !== 'unused' ? findings.indexOf(worst) : findings.length;
  return entries.sort((a, b) => rank(a) - rank(b));
}

const onlyRepeats = ({ findings }: Entry): boolean => findings.every(({ rule }) => rule === 'recomputed');

const isPlain = ({ cte, findings }: Entry): boolean =>
  cte.reason === 'single-reference' && cte.computed === 1 && !cte.perStep && findings.length === 0;

/** It is repeated only because the CTE that reads it is, so that is where the fix belongs. */
const isBystander = (entry: Entry): boolean =>
  entry.cte.repeatedBy !== undefined && entry.cte.reason === 'single-reference' && onlyRepeats(entry);

/** Those of other files are only counted, where the statement has some of its own. */
function namesOf(entries: readonly Entry[], { result, paint }: Page): string {
  const own = entries.filter(({ cte }) => !cte.file);
  const shown = (own.length > 0 && entries.length > MOST_QUIET ? own : entries)
    .toSorted((a, b) => a.cte.line - b.cte.line)
    .slice(0, own.length > 0 ? MOST_NAMES : MOST_QUIET);
  const names = shown.map(({ cte }) => `${oneLine(cte.name)} ${paint.dim(`(${briefPlace(cte, result)})`)}`);
  return `${names.join(', ')}${shown.length < entries.length ? ` and ${entries.length - shown.length} more` : ''}`;
}

function briefLines({ cte, findings }: Entry, { result, paint, width }: Page): string[] {
  const said = findings.map(({ rule, message }) => `${paint.yellow(`${rule}:`)} ${oneLine(message)}.`);
  const place = paint.dim(`(${briefPlace(cte, result)})`);
  return wrapped(`${paint.bold(oneLine(cte.name))} ${place}  ${said.join(' ')}`, width);
}

function quietTitle({ cte }: Entry): string {
  if (cte.decision === 'unused') return 'never read';
  if (cte.computed === undefined) return 'not counted';
  if (cte.computed < 2) return cte.computed === 0 ? 'optimized away' : 'computed once';
  return (cte.reads ?? 0) > 1
    ? 'computed more than once, with no finding'
    : 'computed more than once, but scanned no more';
}

function listLines(title: string, entries: readonly Entry[], page: Page): string[] {
  return [title, ...wrapped(`  ${namesOf(entries, page)}`, page.width)];
}

function section(entries: readonly Entry[], noun: string, page: Page): string[] {
  const [bystanders, rest] = partition(entries, isBystander);
  const [plain, notable] = partition(rest, isPlain);
  const [detailed, quiet] = partition(notable, hasDetails);
  const isMinor = (entry: Entry): boolean =>
    detailed.indexOf(entry) >= MOST_DETAILED &&
    onlyRepeats(entry) &&
    !entry.cte.whatIf?.recommended &&
    !entry.cte.whatIf?.script;
  const [minor, major] = partition(detailed, isMinor);
  const [brief, unremarked] = partition(minor, ({ findings }) => findings.length > 0);
  // With no plan, the decisions and copies are all that there is to say.
  const isFolded = quiet.length > MOST_QUIET && !page.result.error;
  const [listedOnly, withCounts] = partition(quiet, ({ cte }) => isFolded && !cte.caveat);
  const repeatedBy = groupBy(bystanders, ({ cte }) => `${cte.repeatedBy?.line} ${cte.repeatedBy?.name}`);
  const inFull = (entry: Entry): string[] => {
    // Those of another file are the insides of a view or model that it reads.
    const along =
      repeatedBy.get(`${entry.cte.line} ${entry.cte.name}`)?.filter(({ cte }) => cte.file === entry.cte.file) ?? [];
    return [
      ...entryLines(entry, page),
      ...(along.length > 0 ? wrapped(`  Repeated with it: ${namesOf(along, page)}`, page.width) : []),
    ];
  };
  const folded = groupBy([...unremarked, ...listedOnly], quietTitle);
  return [
    ...major.flatMap(inFull),
    ...brief.flatMap((entry) => briefLines(entry, page)),
    ...[...withCounts, ...(plain.length > 1 ? [] : plain)].flatMap(inFull),
    ...[...folded].flatMap(([title, alike]) => listLines(`${counted(alike.length, noun)} ${title}`, alike, page)),
    ...(plain.length > 1
      ? listLines(`${plain.length} CTEs inlined: 1 reference each, computed once`, plain, page)
      : []),
  ];
}

/** The sections that have something to say, each a block of lines. */
export function reportSections(result: Result, paint: ChalkInstance, width = DEFAULT_WIDTH): string[] {
  const page = { result, paint, width };
  const fitted = (lines: readonly string[]): string[] => lines.flatMap((line) => wrapped(line, width));
  // A view with one reference is no news.
  const views = (result.views ?? []).filter(({ references }) => references > 1);
  const sections: [string, readonly string[]][] = [
    ['CTEs', section(entriesOf(result.ctes ?? [], false, result), 'CTE', page)],
    ['Views', section(entriesOf(views, true, result), 'view', page)],
    ['Findings', fitted(findingSection(result, paint))],
    ['Scans', [...scanLines(result, width), ...fitted(readLines(result))]],
    ['Assumptions', fitted(assumptionLines(result))],
  ];
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${paint.bold(`== ${title} ==`)}\n${lines.join('\n')}\n`);
}
