// What the difference between two golden files means.
import { zip } from '../support/collections.js';
import { counted, times } from '../support/text.js';
import type { CteFacts, Facts } from './format.js';

export interface Change {
  readonly message: string;
  /** The plan does more work for it. */
  readonly regression: boolean;
  /** The label of the CTE concerned. */
  readonly cte?: string;
}

type Counts = ReadonlyMap<string, number>;

/** A join of a higher rank costs more. */
const JOINS = [
  { operator: 'BroadcastHashJoin', name: 'broadcast join', rank: 0 },
  { operator: 'ShuffledHashJoin', name: 'shuffled hash join', rank: 1 },
  { operator: 'SortMergeJoin', name: 'sort-merge join', rank: 1 },
  { operator: 'BroadcastNestedLoopJoin', name: 'nested loop join', rank: 2 },
  { operator: 'CartesianProduct', name: 'cartesian product', rank: 2 },
];

function countChange(key: string, before: Counts, after: Counts, noun: string, prefix = ''): Change[] {
  const [old, now] = [before.get(key) ?? 0, after.get(key) ?? 0];
  return old === now ? [] : [{ message: `${prefix}${counted(old, noun)} -> ${now}`, regression: now > old }];
}

function scanChanges(before: Counts, after: Counts): Change[] {
  const tables = new Set([...after.keys(), ...before.keys()]);
  return [...tables].flatMap((table) => countChange(table, before, after, 'scan', `${table}: `));
}

function runsText({ references, computed }: CteFacts): string {
  if (computed === 0) return 'never computed';
  return computed === 1 && references > 1 ? 'shared' : `computed ${times(computed)}`;
}

function cteChanges(cte: string, before: CteFacts | undefined, after: CteFacts): Change[] {
  const change = (text: string, regression = false): Change => ({ message: `${cte}: ${text}`, regression, cte });
  // It may only have been renamed. If it adds work, the scans say so.
  if (!before) return after.computed > 1 ? [change(`new, ${runsText(after)}`)] : [];
  const grew = after.computed > Math.max(1, before.computed);
  return [
    ...(before.computed === after.computed ? [] : [change(`${runsText(before)} -> ${runsText(after)}`, grew)]),
    ...(before.decision === after.decision ? [] : [change(`${before.decision} -> ${after.decision}`)]),
  ];
}

function joinChanges(before: Counts, after: Counts): Change[] {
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
    countChange(operator, before, after, name).map((change) => ({
      ...change,
      regression: change.regression && growthFrom(rank) > 0,
    })),
  );
}

function statementChanges(before: Facts, after: Facts): Change[] {
  const findings = [...after.findings].filter(
    (finding) => !before.findings.has(finding) && !finding.startsWith('recomputed:'),
  );
  return [
    ...scanChanges(before.scans, after.scans),
    ...[...after.ctes].flatMap(([cte, facts]) => cteChanges(cte, before.ctes.get(cte), facts)),
    ...joinChanges(before.operators, after.operators),
    ...countChange('Exchange', before.operators, after.operators, 'shuffle'),
    ...findings.map((finding) => ({ message: `new finding ${finding}`, regression: false })),
  ];
}

function summed(all: readonly Counts[]): Counts {
  const totals = new Map<string, number>();
  for (const [key, count] of all.flatMap((counts) => [...counts])) totals.set(key, (totals.get(key) ?? 0) + count);
  return totals;
}

function combined(statements: readonly Facts[]): Facts {
  return {
    ctes: new Map(statements.flatMap((facts) => [...facts.ctes])),
    findings: new Set(statements.flatMap((facts) => [...facts.findings])),
    scans: summed(statements.map((facts) => facts.scans)),
    operators: summed(statements.map((facts) => facts.operators)),
  };
}

/** Statements are compared in order, or all together when their number has changed. `statement` is an index. */
export function changesBetween(before: readonly Facts[], after: readonly Facts[]): (Change & { statement?: number })[] {
  if (before.length !== after.length) {
    const count = { message: `${counted(before.length, 'statement')} -> ${after.length}`, regression: false };
    return [count, ...statementChanges(combined(before), combined(after))];
  }
  return zip(before, after).flatMap(([old, now], statement) =>
    statementChanges(old, now).map((change) => ({
      ...change,
      message: after.length > 1 ? `statement ${statement + 1}: ${change.message}` : change.message,
      statement,
    })),
  );
}
