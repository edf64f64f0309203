// Why the copies of a CTE were not shared, found by comparing them.

import type { CteDeclaration } from '../cte/decision.js';
import type { Expression } from '../ir/expression.js';
import type { Printer } from '../ir/function-def.js';
import { mentionsOf } from '../ir/properties.js';
import { distinctBy, groupBy, partition } from '../support/collections.js';
import { EXCHANGE_REUSE, SUBQUERY_REUSE } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import { STORE_MERGE_SOURCE } from '../support/settings/tables.js';
import { positionOf, type Source, type Span } from '../support/source.js';
import { listed } from '../support/text.js';
import { contrast, type Difference, differences, readersText, says, spansOf } from './contrast.js';
import { type Copy, copiesOf, readerCount } from './copies.js';
import type { Counts, Site } from './counts.js';
import { type AnyPlan, ancestorsOf } from './executed.js';
import { fileSearchCause, filterOrderCause } from './iceberg-causes.js';
import { excerptsAt, lineSeenFrom, linesText } from './lines.js';
import type { Cause, CauseKind } from './result.js';
import {
  filtersOf,
  filterText,
  intrusionsOf,
  layoutOf,
  nullRejecterOf,
  PASSED_COLUMNS,
  phraseBelow,
  READ_COLUMNS,
  runtimeFiltersIn,
  seedsOf,
  shown,
  spanOf,
  stepsOf,
  type Traits,
  writtenAt,
} from './traits.js';

const MOST_SITES = 3;
const LONG_CALL = /^(\w+)\(.{36,}\)$/;
const NOT_IN_THE_SQL: readonly CauseKind[] = ['copy-on-write', 'separate-queries', 'reuse-disabled', 'different-seeds'];
const LATER_FILTER = 'a later filter';

/** The spans are those to look at, besides the references. */
type Explanation = readonly [kind: CauseKind, message: string | undefined, spans?: readonly Span[]];

export interface CauseScope {
  readonly cte: CteDeclaration;
  readonly source: Source;
  readonly settings: Settings;
  readonly printer: Printer;
}

interface FilterDifference extends Difference {
  /** Absent for a limit or join that was pushed in. */
  readonly filter: Expression | undefined;
}

function filterDifferences(copies: readonly Copy[], { cte, printer }: CauseScope): FilterDifference[] {
  const filters = new Map(
    copies.map((copy) => [copy, new Map(filtersOf(copy).map((e) => [phraseBelow(copy.top.operator, e, printer), e]))]),
  );
  const intrusions = new Map(copies.map((copy) => [copy, intrusionsOf(copy, cte)]));
  const found = differences(copies, (copy) => [
    ...(filters.get(copy)?.keys() ?? []),
    ...(intrusions.get(copy)?.keys() ?? []),
  ]);
  // Readers may spell one filter differently.
  const texts = new Map<string, string>();
  return found.map(({ copy, trait }) => {
    const filter = filters.get(copy)?.get(trait);
    if (!filter) return { copy, trait, filter, span: intrusions.get(copy)?.get(trait) };
    const text = texts.get(trait) ?? filterText(filter, trait, cte.span);
    texts.set(trait, text);
    return { copy, trait, filter, text, span: writtenAt(filter) };
  });
}

const isInferredTest = ({ filter }: FilterDifference): boolean =>
  filter?.kind === 'IsNotNull' && (filter.tags?.inferred === true || !filter.tags?.written);

/** The names of the columns that a copy's own filters test. */
const testedBy = (copy: Copy, found: readonly FilterDifference[]): Set<string> =>
  new Set(mentionsOf(found.flatMap((other) => (other.copy === copy && other.filter) || [])).map(({ name }) => name));

/** The excerpts show where they are, if their places are too long to list. */
function joinsText(places: readonly string[]): string {
  if (places.length === 1) return `the join at ${places[0]}`;
  const where = linesText(places);
  return where.startsWith('lines ') ? `the joins at ${where}` : `${places.length} joins`;
}

/** The `isnotnull` that Spark inferred for some copies only, unless it follows from the filters in `written`. */
function nullCause(
  inferred: readonly FilterDifference[],
  written: readonly FilterDifference[],
  { cte }: CauseScope,
): Explanation {
  const added = inferred.flatMap((difference) => {
    const { copy, filter } = difference;
    const [column] = mentionsOf(filter ? [filter] : []);
    const tested = testedBy(copy, written);
    if (!column || tested.has(column.name)) return [];
    const join = nullRejecterOf(column, copy, cte.id);
    return join || tested.size === 0 ? { ...difference, join, span: join && spanOf(join) } : [];
  });
  const joins = [...new Set(added.flatMap(({ span }) => (span ? lineSeenFrom(span, cte.span) : [])))];
  const sources = [
    ...(joins.length > 0 ? [joinsText(joins)] : []),
    ...(added.some(({ span }) => !span)
      ? [added.some(({ join, span }) => join && !span) ? 'a join' : LATER_FILTER]
      : []),
  ];
  const verb = joins.length > 1 || sources.length > 1 ? 'add' : 'adds';
  const what = contrast(added, (subject, traits) => `${traits} to ${subject}`, ', and ');
  return ['inferred-not-null', what && `${listed(sources)} ${verb} ${what}`, spansOf(added)];
}

/** The most telling way in which the copies' columns differ. */
function columnDifferences(copies: readonly Copy[], printer: Printer): Difference[] {
  const among = (groups: readonly (readonly Copy[])[], levels: readonly Traits[]): Difference[] | undefined => {
    for (const traitsOf of levels) {
      const found = groups.flatMap((group) => differences(group, (copy) => traitsOf(copy, printer)));
      if (found.length > 0) return found;
    }
    return undefined;
  };
  const likeness = (copy: Copy): string =>
    `${filtersOf(copy)
      .map((e) => phraseBelow(copy.top.operator, e, printer))
      .sort()} ${layoutOf(copy.top.operator, printer)}`;
  // Columns that are merely handed on follow from the reader's filters, so they count only where all else is equal.
  const twins = (): Copy[][] => {
    const shareable = copies.filter((copy) => copy.shareable);
    return [...groupBy(shareable, likeness).values()].filter(({ length }) => length > 1);
  };
  return among([copies], READ_COLUMNS) ?? among(twins(), PASSED_COLUMNS) ?? [];
}

function columnCause(copies: readonly Copy[], written: readonly FilterDifference[], printer: Printer): Explanation {
  // A column that is read for a filter alone is no further news.
  const found = columnDifferences(copies, printer).filter(({ copy, trait }) => !testedBy(copy, written).has(trait));
  const brief = found.map((one) => ({ ...one, text: shown(one.trait).replace(LONG_CALL, '$1(...)') }));
  return ['different-columns', contrast(brief, says('needs', 'need'))];
}

/** Leaves out the first keys of the shuffles, where they all have the same. */
function withoutSharedKeys(layouts: readonly Difference[]): Difference[] {
  const lists = layouts.map(({ trait }) => /^(a shuffle by )(.+, .+)( and .+)$/.exec(trait));
  if (lists.length < 2 || !lists.every((list) => list && list[2] === lists[0]?.[2])) return [...layouts];
  return layouts.map((layout, index) => ({ ...layout, text: `${lists[index]?.[1]}...${lists[index]?.[3]}` }));
}

const holds = (copies: readonly Copy[], kind: AnyPlan['kind']): boolean =>
  copies.some((copy) => copy.operators.some((operator) => operator.kind === kind));

function noExchange(copies: readonly Copy[]): Explanation {
  const open = copies.filter((copy) => !copy.shareable);
  if (open.length === 0) return ['no-exchange', undefined];
  const coalesce = holds(open, 'CoalesceExec') ? ', which COALESCE is not' : '';
  const readers = `the ${open.length > 1 ? 'copies' : 'copy'} for ${readersText(open)}`;
  return ['no-exchange', `Spark shares work only at a shuffle or broadcast${coalesce}, and none follows ${readers}`];
}

function seedCause(copies: readonly Copy[]): Explanation {
  const names = new Set(differences(copies, seedsOf).map(({ trait }) => shown(trait)));
  const isEach = copies.every((copy) => seedsOf(copy).length > 0) && names.size > 0;
  return ['different-seeds', isEach ? `each copy has its own seed for ${listed([...names])}` : undefined];
}

/** Reuse does not look into the keys of a shuffle. */
function keySubquery(copies: readonly Copy[]): Explanation {
  const hidden = copies.filter(({ top }) =>
    [top, ...ancestorsOf(top)].some(
      ({ operator, parent }) => operator.kind === 'SubqueryExec' && parent?.operator.kind === 'ShuffleExchangeExec',
    ),
  );
  const message = `the subquery at ${readersText(hidden)} is part of the keys of a shuffle, where Spark shares nothing; select it as a column first`;
  return ['subquery-in-keys', hidden.length > 0 ? message : undefined];
}

function reuseDisabled(copies: readonly Copy[], settings: Settings): Explanation[] {
  const inSubquery = copies.some(({ top }) =>
    [top, ...ancestorsOf(top)].some((run) => run.operator.kind === 'SubqueryExec'),
  );
  const off = [EXCHANGE_REUSE, ...(inSubquery ? [SUBQUERY_REUSE] : [])].filter((setting) => !settings.get(setting));
  return off.map(({ key }) => ['reuse-disabled', `${key} is false`]);
}

/** Copies in different queries of one command cannot be shared, however alike they are. */
function separateQueries(copies: readonly Copy[]): Explanation {
  const queries = copies.flatMap(({ top }) =>
    [top, ...ancestorsOf(top)].filter((run) => run.parent?.operator.kind === 'RowCommandExec'),
  );
  const command = queries[0]?.parent?.operator;
  const count = new Set(queries).size;
  if (count < 2 || command?.kind !== 'RowCommandExec') return ['separate-queries', undefined];
  const cure = command.command === 'MergeIntoCommand' ? `; ${STORE_MERGE_SOURCE.key}=all stores the source first` : '';
  return ['separate-queries', `Delta reads it in ${count} queries, which share nothing${cure}`];
}

function lastResort(copies: readonly Copy[], { printer }: CauseScope): Explanation {
  if (holds(copies, 'ExpandExec'))
    return [
      'other',
      'Spark does not recognize its copies as equal, because of the Expand that its DISTINCT aggregates need',
    ];
  const kinds = new Set(differences(copies, (copy) => stepsOf(copy, printer)).map(({ trait }) => shown(trait)));
  const how =
    kinds.size > 0 ? `differ in their ${listed([...kinds], 3)}` : 'do the same, but Spark does not find them equal';
  return ['other', `the copies for ${readersText(copies)} ${how}`];
}

function explanationsFor(copies: readonly Copy[], scope: CauseScope): Explanation[] {
  const { settings, printer } = scope;
  const said = (explanations: readonly Explanation[]): Explanation[] => explanations.filter(([, message]) => message);
  const apart = said([separateQueries(copies)]);
  if (apart.length > 0) return apart;
  const search = said([fileSearchCause(copies)]);
  // The search and the write need different columns, so how their copies differ is beside the point.
  if (search.length > 0 && copies.length === 2) return search;
  const shareable = copies.filter((copy) => copy.shareable);
  const layouts = differences(shareable, (copy) => copy.operators.flatMap((operator) => layoutOf(operator, printer)));
  const pruning = differences(copies, (copy) => copy.operators.flatMap(runtimeFiltersIn));
  const [inferred, written] = partition(filterDifferences(copies, scope), isInferredTest);
  const plain = said([
    ...search,
    ...reuseDisabled(copies, settings),
    keySubquery(copies),
    seedCause(copies),
    ['different-filters', contrast(written, says('is filtered by', 'are filtered by')), spansOf(written)],
    nullCause(inferred, written, scope),
    ['dynamic-pruning', contrast(pruning, says('gets', 'get'))],
    columnCause(copies, written, printer),
    ['different-partitioning', contrast(withoutSharedKeys(layouts), says('goes through', 'go through'))],
    noExchange(copies),
  ]);
  return plain.length > 0 ? plain : [filterOrderCause(copies) ?? lastResort(copies, scope)];
}

function compare(copies: readonly Copy[], scope: CauseScope): Cause[] {
  const references = copies.flatMap(({ reference }) => reference ?? []);
  const lines = [...new Set(references.map((span) => positionOf(span).line))].sort((a, b) => a - b);
  return explanationsFor(copies, scope).map(([kind, message = '', spans = []]) => ({
    kind,
    message,
    lines,
    // Lines that differ say it all. One alone is shown with the references.
    excerpts: NOT_IN_THE_SQL.includes(kind)
      ? []
      : excerptsAt(new Set(spans).size > 1 ? spans : [...spans, ...references], scope.source),
  }));
}

/**
 * Where repetition begins: the most repeated scans, and the lowest operator that repeats still more often. What the CTE's
 * own readers repeat comes first, since a CTE further out has its own causes.
 */
function rootSites({ sites }: Counts, cte: number): Site[] {
  const own = new Map(sites.map((site) => [site, readerCount(site.runs, cte)]));
  const hasOwn = [...own.values()].some((count) => count > 1);
  const countOf = (site: Site): number => (hasOwn ? (own.get(site) ?? 0) : site.runs.length);
  const most = (some: readonly Site[]): number => some.reduce((count, site) => Math.max(count, countOf(site)), 1);
  const allScans = sites.filter(({ table }) => table !== undefined);
  const [reads, computed] = [most(allScans), most(sites)];
  const scans = allScans.filter((site) => reads > 1 && countOf(site) === reads);
  const higher = sites.filter((site) => computed > reads && countOf(site) === computed);
  return [...scans.slice(0, MOST_SITES), ...higher.slice(0, 1)];
}

export function causesOf(counts: Counts, scope: CauseScope): Cause[] {
  if (counts.computed < 2) return [];
  const all = rootSites(counts, scope.cte.id).flatMap((site) => compare(copiesOf(site.runs, scope.cte), scope));
  // The sites lie on the same paths towards the root, so a higher one mostly finds the same causes as a lower one.
  const found = distinctBy(all, ({ kind }) => kind);
  const isFiltered = found.some(({ kind }) => kind === 'different-filters');
  const known = found.filter(
    ({ kind, message }) => kind !== 'other' && !(isFiltered && message.startsWith(LATER_FILTER)),
  );
  return known.length > 0 ? known : found;
}
