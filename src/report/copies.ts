import type { CteDeclaration } from '../cte/decision.js';
import type { Origin } from '../ir/plan.js';
import { isExchange, isPhysical } from '../physical/operator.js';
import { distinctBy, groupBy, zip } from '../support/collections.js';
import { positionOf, type Span } from '../support/source.js';
import { type AnyPlan, ancestorsOf, childrenOf, feedersOf, isWritten, originOf, type Run, workOf } from './executed.js';
import { lineSeenFrom } from './lines.js';

/** One copy of a CTE, from a repeated operator up to the first point at which Spark could have shared it. */
export interface Copy {
  /** The reference that it was made for, as in `line 12`, `line 12:8` or an alias. */
  readonly label: string;
  readonly reference: Span | undefined;
  readonly top: Run;
  /** False when the rows reach other work, or the result, without passing an exchange. */
  readonly shareable: boolean;
  readonly operators: readonly AnyPlan[];
}

export const belongsTo = (operator: AnyPlan, cte: number): boolean =>
  originOf(operator).some((entry) => entry.cte === cte);

/** Whether the operator does work that the SQL has outside the CTE. */
export function isForeign(operator: AnyPlan, cte: number): boolean {
  const marked = workOf(operator) === 'scan' || (workOf(operator) !== undefined && isWritten(operator));
  return marked && !belongsTo(operator, cte);
}

const isShareable = (operator: AnyPlan): boolean =>
  isPhysical(operator) && (isExchange(operator) || operator.kind === 'SubqueryExec');

function topOf(run: Run, cte: number): Run {
  let top = run;
  for (const above of ancestorsOf(run)) {
    const { operator } = above;
    if (isShareable(top.operator) || isForeign(operator, cte)) break;
    // A union that the CTE itself holds has each of the CTE's anchors below it at most once. One that combines copies
    // has them more often.
    if ('children' in operator && !isOwnUnion(operator, cte)) break;
    top = above;
  }
  return top;
}

function isOwnUnion(union: AnyPlan, cte: number): boolean {
  const operators = feedersOf(union);
  const sites = operators.flatMap((operator) =>
    originOf(operator)
      .filter((entry) => entry.cte === cte)
      .map((entry) => entry.site),
  );
  return new Set(sites).size === sites.length && !operators.some((operator) => isForeign(operator, cte));
}

/** The CTE's own reference, then those through which that one was reached. */
function referencesOf(origin: Origin, cte: number): Span[] {
  const entries = origin.slice(origin.findIndex((entry) => entry.cte === cte));
  return entries.flatMap(({ reference }) => (reference ? [reference] : []));
}

/** The name that follows a reference, with or without AS. A word that starts a clause is none. */
const ALIAS =
  /^\s+(?:AS\s+)?(?!(?:AS|ON|USING|WHERE|GROUP|HAVING|QUALIFY|WINDOW|ORDER|SORT|CLUSTER|DISTRIBUTE|LIMIT|UNION|EXCEPT|MINUS|INTERSECT|JOIN|INNER|LEFT|RIGHT|FULL|CROSS|SEMI|ANTI|NATURAL|LATERAL|PIVOT|UNPIVOT|TABLESAMPLE|SELECT|INSERT|WHEN)\b)(\w+)/i;

/** By line. References that share one are told apart by their aliases, or else by their columns. */
function labelsOf(references: readonly (Span | undefined)[], home: Span): string[] {
  const lines = references.map((span) => (span ? lineSeenFrom(span, home) : 'another reader'));
  const isOnly = (list: readonly unknown[], index: number): boolean =>
    list.indexOf(list[index]) === list.lastIndexOf(list[index]);
  if (lines.every((_, index) => isOnly(lines, index))) return lines;
  const aliases = references.map((span) => span && ALIAS.exec(span.source.text.slice(span.end, span.end + 200))?.[1]);
  const seen = new Map<string, number>();
  return zip(references, lines).map(([span, line], index) => {
    if (!span || isOnly(lines, index)) return line;
    const label = (isOnly(aliases, index) && aliases[index]) || `${line}:${positionOf(span).column}`;
    // Spark may plan one reference again, as when it finds the outer values for a correlated subquery.
    const count = (seen.get(label) ?? 0) + 1;
    seen.set(label, count);
    return count > 1 ? `${label} (use ${count})` : label;
  });
}

/** Whether the runs are on behalf of more than one reference. */
export function servesSeveral(runs: readonly Run[], cte: number): boolean {
  const chains = runs.map((run) =>
    referencesOf(originOf(run.operator), cte)
      .map(({ start }) => start)
      .join(),
  );
  return new Set(chains).size > 1;
}

/** For how many of the CTE's own references the runs are. */
export function readerCount(runs: readonly Run[], cte: number): number {
  const references = runs.map(({ operator }) => originOf(operator).find((entry) => entry.cte === cte)?.reference);
  return new Set(references.map((span) => span && `${span.start} ${span.source.name}`)).size;
}

interface Reader {
  readonly run: Run;
  readonly reference: Span | undefined;
}

/**
 * One run for each of the nearest references that tell the runs apart. Where those are reached in several ways, the runs
 * of one way are taken, since the rest differ for the sake of a CTE further out.
 */
function readersOf(runs: readonly Run[], cte: number): Reader[] {
  const all = runs.map((run) => {
    const chain = referencesOf(originOf(run.operator), cte);
    return { run, chain, keys: chain.map(({ source, start }) => `${start} ${source.name}`) };
  });
  const [first] = all;
  const depth = first?.keys.findIndex((key, index) => all.some(({ keys }) => keys[index] !== key)) ?? -1;
  if (depth < 0) return all.map(({ run, chain }) => ({ run, reference: chain[0] }));
  const distinct = (some: typeof all): typeof all => distinctBy(some, ({ keys }) => keys[depth]);
  const ways = Array.from(groupBy(all, ({ keys }) => keys.slice(depth + 1).join()).values(), distinct);
  const widest = distinct(all);
  const chosen = ways.find(({ length }) => length === widest.length) ?? widest;
  return chosen.map(({ run, chain }) => ({ run, reference: chain[depth] }));
}

/** What fills a cache is the same for every copy, and its filters would hide those that a reader adds. */
function operatorsOf(top: AnyPlan): AnyPlan[] {
  const feeders = feedersOf(top);
  const caches = feeders.filter(({ kind }) => kind === 'InMemoryTableScanExec');
  const filling = new Set(caches.flatMap(childrenOf).flatMap(feedersOf));
  return feeders.filter((operator) => !filling.has(operator));
}

const MOST_COPIES = 12;

export function copiesOf(runs: readonly Run[], { id, span: home }: CteDeclaration): Copy[] {
  const lineOf = ({ reference }: Reader): number => (reference ? positionOf(reference).line : 0);
  const readers = readersOf(runs, id)
    .slice(0, MOST_COPIES)
    .sort((a, b) => lineOf(a) - lineOf(b));
  const labels = labelsOf(
    readers.map(({ reference }) => reference),
    home,
  );
  return zip(readers, labels).map(([{ run, reference }, label]) => {
    const top = topOf(run, id);
    return { label, reference, top, shareable: isShareable(top.operator), operators: operatorsOf(top.operator) };
  });
}
