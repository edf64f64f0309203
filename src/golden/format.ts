// The text of a golden file. Later releases must still read it, so it holds terse facts and no prose. A reader passes
// over headers and sections that it does not know, so adding one needs no new format.
import { compareText } from '../support/collections.js';
import { oneLine } from '../support/text.js';

export const FORMAT = 2;
const FIRST_LINE = '# cte-explain golden file, format';
const NEXT_STATEMENT = '== Next Statement ==';
/** The Spark of a file that names none. */
export const FIRST_SPARK = '4.1';

export type Counts = ReadonlyMap<string, number>;

/** Whose a golden file is. Its paths have forward slashes. */
export interface Owner {
  /** The project's root, from the golden folder. */
  readonly root: string;
  /** The SQL file, from the root. */
  readonly source: string;
  /** For a dbt model, the file that is planned, from the root. */
  readonly compiled?: string | undefined;
}

/** How dbt builds a model. */
export interface Build {
  readonly materialized?: string | undefined;
  /** An incremental model was compiled as its first run. */
  readonly isFullBuild?: boolean | undefined;
}

export interface Header extends Build {
  readonly format: number;
  /** Format 1 names none. */
  readonly owner?: Owner | undefined;
  /** dbt's unique id, which outlives a move of the model's file. */
  readonly model?: string | undefined;
  /** The sizes with which it was made, of the tables that dbt builds. */
  readonly sizes?: Counts | undefined;
  /** From the root, the paths among which it found other files' definitions, where no config file lists them. */
  readonly project: readonly string[];
  readonly spark: string;
  /** The rules whose findings the file vouches for. A rule that came later cannot be held against it. */
  readonly rules: readonly string[];
}

export interface CteFacts {
  readonly decision: string;
  readonly reason: string;
  readonly references: number;
  readonly computed: number;
  readonly reads: number;
}

/** What a golden file says of one statement. */
export interface Facts {
  readonly ctes: ReadonlyMap<string, CteFacts>;
  /** Each is a rule, then `: ` and what it is about. */
  readonly findings: readonly string[];
  readonly scans: Counts;
  /** How many exchanges and joins of each kind run. */
  readonly operators: Counts;
  /** With its title. */
  readonly plan: string;
}

export interface Golden extends Header {
  readonly statements: readonly Facts[];
}

export const ruleOf = (finding: string): string => finding.replace(/:.*/, '');

function cteLine([label, { decision, reason, references, computed, reads }]: [string, CteFacts]): string {
  return `${label}: ${decision} (${reason}), references ${references}, computed ${computed}, reads ${reads}`;
}

const countLines = (counts: Counts): string[] => Array.from(counts, ([name, count]) => `${name}: ${count}`);

/** Every list is sorted, so the order of the CTEs in the SQL does not show. */
export function statementText({ ctes, findings, scans, operators, plan }: Facts): string {
  const sections: [string, readonly string[]][] = [
    ['CTEs', Array.from(ctes, cteLine)],
    ['Findings', findings],
    ['Scans', countLines(scans)],
    ['Operators', countLines(operators)],
  ];
  const report = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `== ${title} ==\n${lines.toSorted(compareText).join('\n')}\n\n`);
  return report.join('') + plan;
}

export function bodyText(statements: readonly Facts[]): string {
  return statements.map((facts) => `${statementText(facts)}\n`).join(`\n${NEXT_STATEMENT}\n\n`);
}

/** A path may hold anything, a line break too. */
const valueText = (value: string): string =>
  value === oneLine(value).trim() && !value.startsWith('"') ? value : oneLine(JSON.stringify(value));

export function headerText({
  format,
  owner,
  project,
  model,
  materialized,
  isFullBuild,
  sizes,
  spark,
  rules,
}: Header): string {
  const dbt = { model, compiled: owner?.compiled, materialized, build: isFullBuild ? 'full' : undefined };
  const size = Array.from(sizes ?? [], ([id, bytes]) => `${id} ${BigInt(bytes)}`).sort(compareText);
  const fields = { source: owner?.source, root: owner?.root, project, ...dbt, size, spark, rules: rules.join(' ') };
  const lines = Object.entries(fields).flatMap(([key, values]) =>
    [values || []].flat().map((value) => `# ${key}: ${valueText(value)}\n`),
  );
  return `${FIRST_LINE} ${format}\n${format > 1 ? lines.join('') : ''}`;
}

export function goldenText(golden: Golden): string {
  return normalized(`${headerText(golden)}\n${bodyText(golden.statements)}`);
}

/** Drops what a checkout or an editor may change: line endings, and blanks at the end of a line or of the file. */
export function normalized(text: string): string {
  return `${text
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')}\n`;
}

function readValue(text: string): string | undefined {
  if (!text.startsWith('"')) return text;
  try {
    return String(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function readStatement(text: string): Facts {
  const sections = text.split(/^(?=== )/m);
  const body = (title: string): string => sections.find((section) => section.startsWith(`== ${title} ==`)) ?? '';
  const counts = (title: string): Counts =>
    new Map(Array.from(body(title).matchAll(/^(.+): (\d+)$/gm), ([, name = '', count]) => [name, Number(count)]));
  const ctes = body('CTEs').matchAll(/^(.+): (\w+) \(([\w-]+)\), references (\d+), computed (\d+), reads (\d+)/gm);
  const planStart = text.search(/^== [\w ]+ Plan ==$/m);
  return {
    ctes: new Map(
      Array.from(ctes, ([, name = '', decision = '', reason = '', references, computed, reads]) => [
        name,
        { decision, reason, references: Number(references), computed: Number(computed), reads: Number(reads) },
      ]),
    ),
    findings: body('Findings').match(/^[\w-]+(: .+)?$/gm) ?? [],
    scans: counts('Scans'),
    operators: counts('Operators'),
    plan: planStart < 0 ? '' : text.slice(planStart).trimEnd(),
  };
}

/** Undefined when the text, which must be normalized, is not a golden file. */
export function readGolden(text: string): Golden | undefined {
  const [opening, format, lines = ''] = new RegExp(`^${FIRST_LINE} (\\d+)\\n((?:# .*\\n)*)`).exec(text) ?? [];
  if (opening === undefined) return undefined;
  const entries = Array.from(
    lines.matchAll(/^# (\w+): (.+)$/gm),
    ([, key, value = '']) => [key, readValue(value)] as const,
  );
  const fields = new Map(entries);
  const [root, source, body] = [fields.get('root'), fields.get('source'), text.slice(opening.length)];
  return {
    format: Number(format),
    owner: root && source ? { root, source, compiled: fields.get('compiled') } : undefined,
    project: entries.flatMap(([key, value]) => (key === 'project' && value) || []),
    model: fields.get('model'),
    materialized: fields.get('materialized'),
    sizes: new Map(
      entries.flatMap(([key, value = '']) => {
        const [, id, bytes] = (key === 'size' && /^(.+) (\d{1,30})$/.exec(value)) || [];
        return id ? [[id, Number(bytes)]] : [];
      }),
    ),
    isFullBuild: fields.get('build') === 'full',
    spark: fields.get('spark') ?? FIRST_SPARK,
    rules: fields.get('rules')?.split(' ') ?? [],
    statements: body === '' ? [] : body.split(`\n${NEXT_STATEMENT}\n`).map(readStatement),
  };
}
