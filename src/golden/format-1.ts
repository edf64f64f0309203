// Compares with a golden file of format 1, which masked the clock, kept dbt's run stamps, and holds older guesses.
import { type Comparison, changesOf, pairChanged, vouchedText } from './compare.js';
import type { Facts, Golden } from './format.js';
import { pairEqual } from './pairing.js';
import { labelled, type Snapshot } from './snapshot.js';
import { listsOf, planLines } from './work/plan-lines.js';
import { type Scan, scanOf } from './work/scans.js';

export interface Circumstances {
  /** Tables may have been guessed, then or now. */
  readonly guesses: boolean;
  /** The file holds dbt's run id or start, which format 1 kept. */
  readonly hasRunStamps: boolean;
  readonly sql: string;
}

const GUESSED = 'its golden file holds an older guess at its tables or functions';
const MODELLED = 'its golden file holds an older model of MERGE, UPDATE or DELETE';

const STAMP = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}[-/]\d\d[-/]\d\d([ T][\d:.+]*\d)?|\b\d{8,}\b/g;

const MASK = '<clock>';

/** A mask stands for one value, or for the signs beside it where those changed with the clock. */
function fitsMasks(masked: string, text: string): boolean {
  const [lines, others] = [masked.split('\n'), text.split('\n')];
  const fits = (line: string, other = ''): boolean => {
    if (!line.includes(MASK)) return line === other;
    const parts = line.split(/(?:<clock>)+/).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    return new RegExp(`^${parts.join('[^,()]{0,48}')}$`).test(other);
  };
  return lines.length === others.length && lines.every((line, index) => fits(line, others[index]));
}

/** Namesakes were numbered in the order of the SQL. */
function renumbered(facts: Facts): Facts {
  const ctes = Array.from(facts.ctes, ([label, cte]) => ({ name: label.replace(/ \(\d+\)$/, ''), facts: cte }));
  return { ...facts, ctes: new Map(labelled(ctes).map(([label, cte]) => [label, cte.facts])) };
}

const scansIn = ({ plan }: Facts): Scan[] => planLines(plan).flatMap((line) => scanOf(line) ?? []);

/** A pipeline's name for its own tables, which was taken for a database. */
const PIPELINE = /^live\./;
const NO_COLUMNS = 'unknown_columns';

/** What no guess decides: the tables that are named, and what becomes of each CTE. */
function outline({ ctes, scans }: Facts): string {
  const decisions = Array.from(ctes, ([label, { decision, references }]) => `${label} ${decision} ${references}`);
  return [...Array.from(scans.keys(), (table) => table.replace(PIPELINE, '')), ...decisions].sort().join();
}

/** The scans show each guess: a column has another type or another table, or columns come in another order. */
function isGuessedOtherwise(before: Facts, after: Facts): boolean {
  const [olds, news] = [scansIn(before), scansIn(after)];
  const clashes = (old: Scan, now: Scan): boolean => {
    const shared = (a: Scan, b: Scan): string => [...a.columns].filter(([name]) => b.columns.has(name)).join();
    const named = ({ columns }: Scan): string => [...columns.keys()].filter((name) => name !== NO_COLUMNS).join();
    const lostFiller = old.columns.has(NO_COLUMNS) && !now.columns.has(NO_COLUMNS) && named(old) === named(now);
    if (old.table !== now.table) return old.table.replace(PIPELINE, '') === now.table;
    return lostFiller || shared(old, now) !== shared(now, old);
  };
  const only = (scans: readonly Scan[], others: readonly Scan[]): string[] =>
    scans.flatMap(({ table, columns }) =>
      [...columns.keys()].filter((name) => !others.some((other) => other.table === table && other.columns.has(name))),
    );
  const arrived = only(news, olds);
  return (
    olds.some((old) => news.some((now) => clashes(old, now))) || only(olds, news).some((name) => arrived.includes(name))
  );
}

function pythonFunctionsIn({ plan }: Facts): string[] {
  return planLines(plan)
    .filter(({ operator }) => operator.includes('EvalPython'))
    .flatMap((line) => (line.operator.endsWith('UDTF') ? [line.text] : (listsOf(line)[0] ?? [])))
    .flatMap((call) => /^\w+(?=\()/.exec(call)?.[0] ?? []);
}

/** A function that the SQL still calls was taken for a Python one, and is now known for what it is. */
function knowsFunction(before: Facts, after: Facts, sql: string): boolean {
  const still = pythonFunctionsIn(after);
  const isCalled = (name: string): boolean => new RegExp(`\\b${name}\`?\\s*\\(`, 'i').test(sql);
  return pythonFunctionsIn(before).some((name) => !still.includes(name) && isCalled(name));
}

const ROW_CHANGE = /^Execute (MergeInto|Update|Delete)Command .*/m;

/** Format 1 holds one model of MERGE, UPDATE and DELETE for all tables, which is no format's real plan. */
function isRemodelled(before: Facts, after: Facts): boolean {
  const command = ROW_CHANGE.exec(before.plan)?.[0];
  const readsNoMore = [...after.scans.keys()].every((table) => before.scans.has(table));
  return command !== undefined && command === ROW_CHANGE.exec(after.plan)?.[0] && readsNoMore;
}

export function compareWithFormat1(
  stored: Golden,
  after: readonly Snapshot[],
  { guesses, hasRunStamps, sql }: Circumstances,
): Comparison {
  const golden = { ...stored, statements: stored.statements.map(renumbered) };
  const keyOf = (facts: Facts): string => vouchedText(facts).replace(STAMP, (text) => (hasRunStamps ? '' : text));
  const equal = pairEqual(golden.statements, after, keyOf);
  const [same, gone, added] = [[...equal.pairs], new Set(equal.gone), new Set(equal.added)];
  for (const old of equal.gone.filter(({ plan }) => plan.includes(MASK))) {
    const now = [...added].find((statement) => fitsMasks(keyOf(old), keyOf(statement)));
    if (now && gone.delete(old) && added.delete(now)) same.push([old, now]);
  }
  const changed = pairChanged([...gone], [...added]);
  const reguessed = changed.pairs.filter(
    ([old, now]) =>
      isRemodelled(old, now) ||
      knowsFunction(old, now, sql) ||
      (guesses && outline(old) === outline(now) && isGuessedOtherwise(old, now)),
  );
  const edited = { ...changed, pairs: changed.pairs.filter((pair) => !reguessed.includes(pair)) };
  const isEdited = edited.pairs.length + edited.gone.length + edited.added.length > 0;
  if (isEdited || reguessed.length === 0)
    return { matches: !isEdited, changes: changesOf(golden, after, same, edited) };
  const changes = changesOf(golden, after, same, changed).map(({ bytes, ...change }) => ({
    ...change,
    regression: false,
  }));
  return {
    matches: false,
    changes,
    excuse: reguessed.every(([old, now]) => isRemodelled(old, now)) ? MODELLED : GUESSED,
  };
}
