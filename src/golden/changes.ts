// What the difference between two plans means.
import { groupBy } from '../support/collections.js';
import { counted, times } from '../support/text.js';
import { type Counts, type CteFacts, type Facts, ruleOf } from './format.js';
import { IN_RECURSION } from './snapshot.js';
import { COSTS, inputBytes, type Measure, SAVINGS, SMALL_BYTES, UNKNOWN_BYTES, weightOf } from './work/operators.js';
import { type PlanLine, planLines } from './work/plan-lines.js';
import { type Scan, scanLosses, scanOf, tableOf } from './work/scans.js';

export interface PlanChange {
  readonly message: string;
  /** The plan does more work for it. */
  readonly regression: boolean;
  /** The label of the CTE concerned. */
  readonly cte?: string | undefined;
  /** The table concerned. */
  readonly table?: string;
}

/** The work of one statement, or of several together. */
interface Work extends Omit<Facts, 'plan'> {
  readonly scanned: ReadonlyMap<string, readonly Scan[]>;
  /** A measure's total over the operators whose input is not small. */
  total(count: Measure['count']): number;
}

/** A join of a higher rank costs more. */
const JOINS = [
  { operator: 'BroadcastHashJoin', name: 'broadcast join', rank: 0 },
  { operator: 'ShuffledHashJoin', name: 'shuffled hash join', rank: 1 },
  { operator: 'SortMergeJoin', name: 'sort-merge join', rank: 1 },
  { operator: 'Join', name: 'recursive join', rank: 1 },
  { operator: 'BroadcastNestedLoopJoin', name: 'nested loop join', rank: 2 },
  { operator: 'CartesianProduct', name: 'cartesian product', rank: 2 },
];

/** These findings cost nothing. Any other, also one that a later release adds, counts as harm. */
const HARMLESS = ['unused', 'option-ignored', 'needs-newer-spark'];

function summed(entries: readonly (readonly [string, number])[]): Counts {
  const totals = new Map<string, number>();
  for (const [key, count] of entries) totals.set(key, Math.max(0, (totals.get(key) ?? 0) + count));
  return totals;
}

function workOf(statements: readonly Facts[], sizes: Counts): Work {
  const lines = statements.flatMap(({ plan }) => planLines(plan));
  const bytes = inputBytes(lines, sizes);
  const [own, bloom] = [lines.filter((line) => !line.forBloomFilter), lines.filter((line) => line.forBloomFilter)];
  const withoutBloom = (countsOf: (facts: Facts) => Counts, keyOf: (line: PlanLine) => string | undefined): Counts =>
    summed([
      ...statements.flatMap((facts) => [...countsOf(facts)]),
      ...bloom.map((line): [string, number] => [keyOf(line) ?? '', -1]),
    ]);
  const large = own.filter((line) => weightOf(line, bytes) > SMALL_BYTES);
  return {
    ctes: new Map(statements.flatMap(({ ctes }) => [...ctes])),
    findings: statements.flatMap(({ findings }) => findings),
    scans: withoutBloom(({ scans }) => scans, tableOf),
    operators: withoutBloom(
      ({ operators }) => operators,
      ({ operator }) => operator,
    ),
    scanned: groupBy(
      own.flatMap((line) => scanOf(line) ?? []),
      ({ table }) => table,
    ),
    total: (count) => large.reduce((sum, line) => sum + Number(count(line, bytes.get(line) ?? 0)), 0),
  };
}

function countChange(old = 0, now = 0, noun: string, plural?: string): PlanChange[] {
  return old === now ? [] : [{ message: `${counted(old, noun, plural)} -> ${now}`, regression: now > old }];
}

export const bytesOf = (table: string, sizes: Counts): number =>
  sizes.get(table.replace(IN_RECURSION, '')) ?? UNKNOWN_BYTES;

function scanChanges(before: Work, after: Work, sizes: Counts): PlanChange[] {
  return [...new Set([...after.scans.keys(), ...before.scans.keys()])].flatMap((table) => {
    const losses = scanLosses(before.scanned.get(table) ?? [], after.scanned.get(table) ?? []);
    return [
      ...countChange(before.scans.get(table), after.scans.get(table), 'scan'),
      ...losses.map((message) => ({ message, regression: bytesOf(table, sizes) > SMALL_BYTES })),
    ].map((change) => ({ ...change, message: `${table}: ${change.message}`, table }));
  });
}

function runsText({ references, computed }: CteFacts): string {
  if (computed === 0) return 'never computed';
  return computed === 1 && references > 1 ? 'shared' : `computed ${times(computed)}`;
}

function cteChanges(cte: string, before: CteFacts | undefined, after: CteFacts): PlanChange[] {
  const change = (text: string, regression = false): PlanChange => ({ message: `${cte}: ${text}`, regression, cte });
  // It may only have been renamed. If it adds work, the scans say so.
  if (!before) return after.computed > 1 ? [change(`new, ${runsText(after)}`)] : [];
  const grew = after.computed > Math.max(1, before.computed);
  return [
    ...(before.computed === after.computed ? [] : [change(`${runsText(before)} -> ${runsText(after)}`, grew)]),
    ...(before.decision === after.decision ? [] : [change(`${before.decision} -> ${after.decision}`)]),
  ];
}

function joinChanges(before: Counts, after: Counts): PlanChange[] {
  const moved = JOINS.map((join) => ({
    ...join,
    growth: (after.get(join.operator) ?? 0) - (before.get(join.operator) ?? 0),
  })).filter(({ growth }) => growth !== 0);
  const growthFrom = (rank: number): number =>
    moved.reduce((sum, join) => sum + (join.rank >= rank ? join.growth : 0), 0);
  const [lost, gained] = moved.toSorted((a, b) => a.growth - b.growth);
  if (moved.length === 2 && lost && gained && lost.growth === -gained.growth) {
    const from = gained.growth === 1 ? lost.name : counted(gained.growth, lost.name);
    return [{ message: `${from} -> ${gained.name.replace(/ join$/, '')}`, regression: gained.rank > lost.rank }];
  }
  // More joins of one kind are no loss if they replace as many of a costlier kind.
  return moved.flatMap(({ operator, name, rank }) =>
    countChange(before.get(operator), after.get(operator), name).map((change) => ({
      ...change,
      regression: change.regression && growthFrom(rank) > 0,
    })),
  );
}

/** The shuffle under which a CTE is now shared is the price of the report's own advice. */
function shuffleChanges(before: Work, after: Work): PlanChange[] {
  const shared = [...after.ctes].filter(([cte, { decision, computed }]) => {
    const old = before.ctes.get(cte);
    return decision === 'materialized' && old?.decision === 'inlined' && computed < old.computed;
  });
  const [old = 0, now = 0] = [before.operators.get('Exchange'), after.operators.get('Exchange')];
  // Its readers may each have to shuffle it again, by their own keys.
  const price = shared.reduce((sum, [, { references }]) => sum + 1 + references, 0);
  return countChange(old, now, 'shuffle').map((change) => ({ ...change, regression: now > old + price }));
}

function operatorChanges(before: Work, after: Work, sizes: Counts, isExplained: boolean): PlanChange[] {
  const read = ({ scans }: Work): number => [...scans].reduce((sum, [table, n]) => sum + n * bytesOf(table, sizes), 0);
  const readsLess = read(after) < read(before) - SMALL_BYTES;
  const changed = ({ count, noun, plural }: Measure): PlanChange[] =>
    countChange(before.total(count), after.total(count), noun, plural);
  const costs = COSTS.filter(({ mayPay }) => !(mayPay && (readsLess || isExplained)))
    .flatMap(changed)
    .filter(({ regression }) => regression);
  const savings = SAVINGS.filter(({ of }) => !readsLess && (!of || after.total(of) >= before.total(of)))
    .flatMap(changed)
    .filter(({ regression: grew }) => !grew);
  return [...costs, ...savings].map((change) => ({ ...change, regression: true }));
}

/** Findings are counted by rule, since one that goes as another comes is most often a renamed CTE. */
function findingChanges(before: Work, after: Work, vouched: readonly string[]): PlanChange[] {
  const [olds, news] = [groupBy(before.findings, ruleOf), groupBy(after.findings, ruleOf)];
  return [...new Set([...news.keys(), ...olds.keys()])].flatMap((rule) => {
    const [old = [], now = []] = [olds.get(rule), news.get(rule)];
    const [fewer, more] = old.length < now.length ? [old, now] : [now, old];
    const harms = more === now && vouched.includes(rule) && !HARMLESS.includes(rule);
    // Golden files that know no `repeated-work` were written before views had findings.
    const wasSought = (finding: string): boolean =>
      vouched.includes('repeated-work') || after.ctes.has(subjectOf(finding));
    const subjectOf = (finding: string): string => finding.slice(rule.length + 2);
    return (old.length === now.length ? [] : more.filter((finding) => !fewer.includes(finding))).map((finding) => ({
      message: `${more === now ? 'new' : 'no longer the'} finding ${finding}`,
      regression: harms && wasSought(finding),
      cte: subjectOf(finding),
    }));
  });
}

/** `vouched` are the rules whose findings `before` lists in full. Both sides are weighed with today's `sizes`. */
export function changesBetween(
  before: readonly Facts[],
  after: readonly Facts[],
  sizes: Counts,
  vouched: readonly string[],
): PlanChange[] {
  const [old, now] = [workOf(before, sizes), workOf(after, sizes)];
  const ctes = [...now.ctes].flatMap(([cte, facts]) => cteChanges(cte, old.ctes.get(cte), facts));
  const structure = [
    ...scanChanges(old, now, sizes),
    ...ctes,
    ...joinChanges(old.operators, now.operators),
    ...shuffleChanges(old, now),
  ];
  const isSaid = (change: PlanChange): boolean =>
    change.message.includes('finding recomputed:') &&
    ctes.some(({ cte, regression }) => cte === change.cte && regression >= change.regression);
  // A further scan or join brings operators with it, and naming each would bury the cause.
  const isExplained = structure.some(({ regression }) => regression);
  return [
    ...structure,
    ...operatorChanges(old, now, sizes, isExplained),
    ...findingChanges(old, now, vouched).filter((change) => !isSaid(change)),
  ];
}
