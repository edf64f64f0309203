// Why the copies of a CTE were not shared, found by comparing them.
import type { Expression } from '../ir/expression.js';
import type { Printer } from '../ir/function-def.js';
import { mentionsOf } from '../ir/properties.js';
import { isInferred } from '../optimizer/operators/infer-filters-from-constraints.js';
import { distinctBy, groupBy } from '../support/collections.js';
import { EXCHANGE_REUSE, SUBQUERY_REUSE } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import { listed } from '../support/text.js';
import { type Copy, copiesOf } from './copies.js';
import type { Counts, Site } from './counts.js';
import { ancestorsOf, workOf } from './executed.js';
import type { Cause, CauseKind } from './result.js';
import {
  COLUMN_TRAITS,
  filtersOf,
  intrusionsOf,
  layoutOf,
  nullRejecterOf,
  phrase,
  runtimeFiltersIn,
  workPhrase,
} from './traits.js';

const MOST_COPIES = 12;
const MOST_SITES = 3;
const LONGEST_TRAIT = 100;

interface Difference {
  readonly copy: Copy;
  /** What this copy has and some other lacks. */
  readonly traits: readonly string[];
}

function differences(copies: readonly Copy[], traitsOf: (copy: Copy) => readonly string[]): Difference[] {
  const sets = copies.map((copy) => ({ copy, all: new Set(traitsOf(copy)) }));
  return sets
    .map(({ copy, all }) => ({ copy, traits: [...all].filter((trait) => sets.some((other) => !other.all.has(trait))) }))
    .filter(({ traits }) => traits.length > 0);
}

const clipped = (text: string): string => (text.length > LONGEST_TRAIT ? `${text.slice(0, LONGEST_TRAIT)}...` : text);
const labels = (copies: readonly Copy[]): string => listed([...new Set(copies.map((copy) => copy.label))], 4);

function cause(kind: CauseKind, copies: readonly Copy[], message: string): Cause {
  const lines = new Set(copies.flatMap(({ line }) => (line === undefined ? [] : [line])));
  return { kind, message, lines: [...lines].sort((a, b) => a - b) };
}

/** `line 3 filters on a = 1; line 7 filters on a = 2`, or `only line 3 filters on a = 1`. */
function contrast(
  kind: CauseKind,
  copies: readonly Copy[],
  found: readonly Difference[],
  [verb, verbs]: readonly [string, string],
): Cause[] {
  if (found.length === 0) return [];
  const groups = [...groupBy(found, ({ traits }) => listed(traits.map(clipped), 5))];
  const clauses = groups.map(([traits, alike]) => {
    const many = new Set(alike.map(({ copy }) => copy.label)).size > 1;
    return `the ${many ? 'copies' : 'copy'} for ${labels(alike.map(({ copy }) => copy))} ${many ? verbs : verb} ${traits}`;
  });
  const shown = clauses.length > 4 ? [...clauses.slice(0, 3), `${clauses.length - 3} more differ likewise`] : clauses;
  return [cause(kind, copies, `${clauses.length === 1 ? 'only ' : ''}${shown.join('; ')}`)];
}

/** Sorts the filters that only some copies have into those that Spark inferred and those that readers wrote. */
function filterCauses(copies: readonly Copy[], cte: number, printer: Printer): Cause[] {
  const filters = new Map(copies.map((copy) => [copy, new Map(filtersOf(copy).map((e) => [phrase(e, printer), e]))]));
  const inferred = new Map<string, { copy: Copy; text: string }[]>();
  const written = differences(copies, (copy) => [...(filters.get(copy)?.keys() ?? []), ...intrusionsOf(copy, cte)]).map(
    ({ copy, traits }) => {
      const expressionOf = (text: string): Expression | undefined => filters.get(copy)?.get(text);
      const others = traits.flatMap((text) => expressionOf(text) ?? []).filter((e) => e.kind !== 'IsNotNull');
      const compared = new Set(mentionsOf(others).map((column) => column.name));
      const isWritten = (text: string): boolean => {
        const e = expressionOf(text);
        const [column] = e?.kind === 'IsNotNull' && isInferred(e) ? mentionsOf([e]) : [];
        if (!column) return true;
        // It merely follows from a filter that is named anyway.
        if (compared.has(column.name)) return false;
        const rejecter = nullRejecterOf(column, copy, cte);
        const source = rejecter && workOf(rejecter) === 'join' ? workPhrase(rejecter) : 'a condition outside the CTE';
        inferred.set(source, [...(inferred.get(source) ?? []), { copy, text }]);
        return false;
      };
      return { copy, traits: traits.filter(isWritten) };
    },
  );
  const notNull = Array.from(inferred, ([source, added]) => {
    const texts = listed([...new Set(added.map(({ text }) => clipped(text)))], 4);
    return cause(
      'inferred-not-null',
      copies,
      `${source} adds ${texts} to the copy for ${labels(added.map(({ copy }) => copy))} only`,
    );
  });
  return [
    ...contrast(
      'different-filters',
      copies,
      written.filter(({ traits }) => traits.length > 0),
      ['is filtered by', 'are filtered by'],
    ),
    ...notNull,
  ];
}

function columnCauses(copies: readonly Copy[], printer: Printer, depth: number): Cause[] {
  for (const traitsOf of COLUMN_TRAITS.slice(0, depth)) {
    const found = differences(copies, (copy) => traitsOf(copy, printer));
    if (found.length > 0) return contrast('different-columns', copies, found, ['needs', 'need']);
  }
  return [];
}

function unshareable(copies: readonly Copy[]): Cause[] {
  const open = copies.filter((copy) => !copy.shareable);
  if (open.length === 0) return [];
  const coalesced = open.some((copy) => copy.operators.some((operator) => operator.kind === 'CoalesceExec'));
  const which = `${open.length > 1 ? 'copies' : 'copy'} for ${labels(open)}`;
  const message = `Spark shares only shuffles and broadcasts, and none ends the ${which}${coalesced ? ' (COALESCE is not one)' : ''}`;
  return [cause('no-exchange', copies, message)];
}

function reuseDisabled(copies: readonly Copy[], settings: Settings): Cause[] {
  const inSubquery = copies.some((copy) => copy.top.operator.kind === 'SubqueryExec' || isUnderSubquery(copy));
  const off = [EXCHANGE_REUSE, ...(inSubquery ? [SUBQUERY_REUSE] : [])].filter((setting) => !settings.get(setting));
  return off.map(({ key }) => cause('reuse-disabled', copies, `${key} is false`));
}

function isUnderSubquery(copy: Copy): boolean {
  return [...ancestorsOf(copy.top)].some((run) => run.operator.kind === 'SubqueryExec');
}

function compare(copies: readonly Copy[], cte: number, settings: Settings, printer: Printer): Cause[] {
  const shareable = copies.filter((copy) => copy.shareable);
  const layouts = differences(shareable, (copy) => copy.operators.flatMap((operator) => layoutOf(operator, printer)));
  const filters = filterCauses(copies, cte, printer);
  const found = [
    ...reuseDisabled(copies, settings),
    ...filters,
    ...contrast(
      'dynamic-pruning',
      copies,
      differences(copies, (copy) => copy.operators.flatMap(runtimeFiltersIn)),
      ['gets', 'get'],
    ),
    ...columnCauses(copies, printer, 2),
    ...contrast('different-partitioning', copies, layouts, ['goes through', 'go through']),
    ...unshareable(copies),
  ];
  const subtle = found.length > 0 ? found : columnCauses(copies, printer, COLUMN_TRAITS.length);
  return subtle.length > 0
    ? subtle
    : [cause('other', copies, `the copies for ${labels(copies)} differ in some other way; compare them in the plan`)];
}

/** Where repetition begins: the most repeated scans, and the lowest operator that repeats still more often. */
function rootSites({ sites, computed, reads }: Counts): Site[] {
  const scans = sites
    .filter((site) => reads > 1 && site.table !== undefined && site.runs.length === reads)
    .slice(0, MOST_SITES);
  return computed > reads ? [...scans, ...sites.filter((site) => site.runs.length === computed).slice(0, 1)] : scans;
}

export function causesOf(cte: number, counts: Counts, settings: Settings, printer: Printer): Cause[] {
  if (counts.computed < 2) return [];
  const found = rootSites(counts).flatMap((site) =>
    compare(copiesOf(site.runs.slice(0, MOST_COPIES), cte), cte, settings, printer),
  );
  const known = found.filter(({ kind }) => kind !== 'other');
  return distinctBy(known.length > 0 ? known : found, ({ message }) => message);
}
