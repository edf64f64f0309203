// The text of a golden file. Later releases must still read it, so it holds terse facts and no prose.
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from '../catalog/names.js';
import { flattened } from '../report/flatten.js';
import type { CteResult, Result } from '../report/result.js';
import { compareText, groupBy } from '../support/collections.js';
import { quoteIfNeeded } from '../support/names.js';
import { oneLine } from '../support/text.js';

export const FORMAT = 1;
const HEADER = '# cte-explain golden file, format';
const NEXT_STATEMENT = '== Next Statement ==';

/** What a golden file says of one statement, by name. */
export interface Facts {
  readonly ctes: ReadonlyMap<string, CteFacts>;
  readonly findings: ReadonlySet<string>;
  readonly scans: ReadonlyMap<string, number>;
  /** How many exchanges and joins of each kind run. */
  readonly operators: ReadonlyMap<string, number>;
}

export interface CteFacts {
  readonly decision: string;
  readonly references: number;
  readonly computed: number;
}

function nameText(name: string): string {
  return oneLine(quoteIfNeeded(name));
}

/** Each CTE under the name that the file gives it. Namesakes are numbered. */
export function labelledCtes(result: Result): Map<string, CteResult> {
  const namesakes = [...groupBy(result.ctes ?? [], (cte) => nameText(cte.name))];
  return new Map(namesakes.flatMap(([name, ctes]) => ctes.map((cte, i) => [i > 0 ? `${name} (${i + 1})` : name, cte])));
}

function cteLine(
  label: string,
  { decision, reason, references, computed = 0, reads = 0, causes = [] }: CteResult,
): string {
  const kinds = [...new Set(causes.map((cause) => cause.kind))].sort();
  const why = kinds.length > 0 ? `, causes ${kinds.join(' ')}` : '';
  return `${label}: ${decision} (${reason}), references ${references}, computed ${computed}, reads ${reads}${why}`;
}

function tableText(name: string): string {
  const defaults = new RegExp(`^${DEFAULT_CATALOG}\\.(${DEFAULT_DATABASE}\\.)?`);
  return oneLine(name.replace(defaults, ''));
}

function scanCounts({ tables = [] }: Result): [string, number][] {
  const counts = tables.flatMap(({ name, scans, inRecursion = 0 }): [string, number][] => [
    [tableText(name), scans],
    [`${tableText(name)} in a recursive CTE`, inRecursion],
  ]);
  return counts.filter(([, count]) => count > 0);
}

function countLines(counts: readonly (readonly [string, number])[]): string[] {
  return counts.map(([name, count]) => `${name}: ${count}`).sort(compareText);
}

function statementText(result: Result): string {
  const operators = (result.plan ? flattened(result.plan) : []).map((node) => node.operator);
  const costly = operators.filter((name) => /^(Broadcast)?Exchange$|Join$|^CartesianProduct$/.test(name));
  const sections: [string, string[]][] = [
    ['CTEs', Array.from(labelledCtes(result), ([label, cte]) => cteLine(label, cte))],
    ['Findings', (result.findings ?? []).map(({ rule, cte }) => `${rule}: ${nameText(cte)}`)],
    ['Scans', countLines(scanCounts(result))],
    ['Operators', countLines(Array.from(groupBy(costly, String), ([name, all]) => [name, all.length]))],
  ];
  const report = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `== ${title} ==\n${lines.join('\n')}\n\n`);
  return report.join('') + (result.explain ?? '').trimEnd();
}

/** Drops what a checkout or an editor may change: line endings, and blanks at the end of a line or of the file. */
export function normalized(text: string): string {
  return `${text
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')}\n`;
}

/** `results` must have been explained with `stable`. */
export function goldenText(results: readonly Result[]): string {
  return normalized(`${HEADER} ${FORMAT}\n\n${results.map(statementText).join(`\n\n${NEXT_STATEMENT}\n\n`)}`);
}

/** The format number on the first line; undefined when the text is not a golden file. */
export function formatOf(text: string): number | undefined {
  const digits = new RegExp(`^${HEADER} (\\d+)\\s*(\\n|$)`).exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function statementFacts(text: string): Facts {
  const sections = text.split(/^(?=== )/m);
  const body = (title: string): string => sections.find((section) => section.startsWith(`== ${title} ==`)) ?? '';
  const counts = (title: string): Map<string, number> =>
    new Map(Array.from(body(title).matchAll(/^(.+): (\d+)$/gm), ([, name = '', count]) => [name, Number(count)]));
  const ctes = body('CTEs').matchAll(/^(.+): (\w+) \([\w-]+\), references (\d+), computed (\d+)/gm);
  return {
    ctes: new Map(
      Array.from(ctes, ([, name = '', decision = '', references, computed]) => [
        name,
        { decision, references: Number(references), computed: Number(computed) },
      ]),
    ),
    findings: new Set(body('Findings').match(/^[\w-]+: .+$/gm)),
    scans: counts('Scans'),
    operators: counts('Operators'),
  };
}

/** One entry per statement. Lines that make no sense, as after a bad merge, are passed over. */
export function factsOf(text: string): Facts[] {
  return text.split(`\n${NEXT_STATEMENT}\n`).map(statementFacts);
}
