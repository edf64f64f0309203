// Compares the statements of a file with those of its golden file.
import { counted } from '../support/text.js';
import { changesBetween, type PlanChange } from './changes.js';
import { type Counts, type Facts, type Golden, statementText } from './format.js';
import type { PlacedChange } from './outcome.js';
import { ALIKE, type Pairing, pairAlike, pairEqual, traitsOf } from './pairing.js';
import { IN_RECURSION, type Snapshot } from './snapshot.js';
import { planLines } from './work/plan-lines.js';

export interface Comparison {
  /** The golden file holds these plans, in whatever order. */
  readonly matches: boolean;
  /** There may be some though it matches: findings that came or went with no change of plan. */
  readonly changes: readonly PlacedChange[];
  /** Why a difference is no fault of the SQL. */
  readonly excuse?: string;
}

/** All that a statement is held to. Findings also depend on sizes, comments and the release, so they are only reported. */
export const vouchedText = (facts: Facts): string => statementText({ ...facts, findings: [] });

/** What became of each statement that changed. When none was added or removed, each is some other's successor. */
export function pairChanged(before: readonly Facts[], after: readonly Snapshot[]): Pairing<Facts, Snapshot> {
  const least = before.length === after.length ? 0 : ALIKE;
  // A view that is taken out of a query resembles that query, but is not its successor.
  const others = after.length > before.length ? after.filter(({ definesView }) => !definesView) : after;
  const candidates = others.length >= before.length ? others : after;
  const pairing = pairAlike(before, candidates, (facts) => traitsOf([facts]), least);
  return { ...pairing, added: [...pairing.added, ...after.filter((now) => !candidates.includes(now))] };
}

function largest(tables: readonly string[], sizes: Counts): number | undefined {
  const bytes = tables.map((table) => sizes.get(table.replace(IN_RECURSION, '')) ?? Infinity);
  const most = bytes.reduce((a, b) => Math.max(a, b), 0);
  return most < Infinity ? most : undefined;
}

function placed(
  { message, regression, cte = '', table }: PlanChange,
  among: readonly Snapshot[],
  sizes: Counts,
): PlacedChange {
  const statement = among.find(({ ctes, scans }) => ctes.has(cte) || scans.has(table ?? '')) ?? among[0];
  const bytes = largest(table ? [table] : [...(statement?.scans.keys() ?? [])], sizes);
  const place = statement?.ctePlaces.get(cte) ?? statement?.place ?? { line: 1 };
  return { message, regression, ...place, ...(regression && bytes !== undefined && { bytes }) };
}

function fillsCache(statement: Snapshot, all: readonly Snapshot[]): boolean {
  const own = planLines(statement.plan).map(({ text }) => text);
  return all.some((reader) => {
    const lines = reader !== statement && reader.plan.includes('InMemoryRelation') ? planLines(reader.plan) : [];
    const cached = new Set(lines.filter(({ forCache }) => forCache).map(({ text }) => text));
    return cached.size > 0 && own.every((text) => cached.has(text));
  });
}

/** `same` are the statements that did not change; `changed` says what became of the others. */
export function changesOf(
  golden: Golden,
  after: readonly Snapshot[],
  same: Pairing<Facts, Snapshot>['pairs'],
  { pairs, gone, added }: Pairing<Facts, Snapshot>,
): PlacedChange[] {
  const sizes = new Map(after.flatMap((statement) => [...statement.sizes]));
  const between = (
    olds: readonly Facts[],
    news: readonly Snapshot[],
    label = '',
    rules = golden.rules,
  ): PlacedChange[] =>
    changesBetween(olds, news, sizes, rules).map((change) =>
      placed({ ...change, message: label + change.message }, news, sizes),
    );
  const each = (statements: typeof pairs): PlacedChange[] =>
    statements
      .toSorted(([, a], [, b]) => after.indexOf(a) - after.indexOf(b))
      .flatMap(([old, now]) => {
        const label = after.length > 1 ? `statement ${after.indexOf(now) + 1}: ` : '';
        return between([old], [now], label, same.some(([, unchanged]) => unchanged === now) ? [] : golden.rules);
      });
  const refound = same.filter(([old, now]) => old.findings.toSorted().join() !== now.findings.toSorted().join());
  // A statement that starts to read what a vanished one read has taken over its work.
  const inherits = ([old, now]: readonly [Facts, Snapshot]): boolean =>
    [...now.scans.keys()].some((table) => !old.scans.has(table) && gone.some(({ scans }) => scans.has(table)));
  const isMerged = pairs.some(inherits);
  const [alone, pooled] = isMerged ? [[], pairs] : [pairs, []];
  const olds = [...gone, ...pooled.map(([old]) => old)];
  // The work of a new view or cache shows in its readers.
  const news = [...added.filter((now) => !now.definesView && !fillsCache(now, after)), ...pooled.map(([, now]) => now)];
  const [was, is] = [golden.statements.length, after.length];
  const count = { message: `${counted(was, 'statement')} -> ${is}`, regression: false, line: 1 };
  return [...(was === is ? [] : [count]), ...each([...alone, ...refound]), ...between(olds, news)];
}

export function compare(golden: Golden, after: readonly Snapshot[]): Comparison {
  if (after.length === 0 && golden.statements.length > 0)
    return { matches: false, changes: [{ message: 'it has no query any more', regression: true, line: 1 }] };
  const { pairs, gone, added } = pairEqual(golden.statements, after, vouchedText);
  return {
    matches: gone.length + added.length === 0,
    changes: changesOf(golden, after, pairs, pairChanged(gone, added)),
  };
}
