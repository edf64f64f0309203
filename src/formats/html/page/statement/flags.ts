// Which operators of a plan stand out, whatever is chosen.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { groupBy } from '../../../../support/collections.js';
import type { StatementData } from '../../data.js';
import { describeAll } from '../graph/describe.js';
import type { Flag } from '../graph/look.js';

/** Work that is repeated, but too small for a finding, gets its count and no colour. */
export function findingFlags({ drawing, remarks }: StatementData, plan: DrawnPlan): Map<number, Flag> {
  const flags = new Map<number, Flag>();
  const told = plan === drawing?.plan ? remarks.filter(({ tone }) => tone !== 'note') : [];
  const findings = told.flatMap(({ finding = -1 }) => drawing?.findings[finding] ?? []);
  for (const { rule, operators } of findings) {
    const flag: Flag = rule === 'repeated-work' ? { kind: 'repeated', badge: 'again' } : { kind: 'found', badge: '!' };
    for (const index of operators) flags.set(index, flag);
  }
  for (const operators of plan.repeats.toReversed()) {
    const kind = operators.some((index) => flags.has(index) && flags.get(index)?.kind !== 'minor')
      ? 'repeated'
      : 'minor';
    for (const index of operators) flags.set(index, { kind, badge: `×${operators.length}` });
  }
  return flags;
}

function alike({ operators }: DrawnPlan): Map<string, number[]> {
  // A golden file does not always tell which table a reuse stands for.
  const shown = [...describeAll(operators, false).entries()].filter(
    ([index, { role, name }]) => role !== 'plumbing' && !name.startsWith('Reused') && !operators[index]?.forBloomFilter,
  );
  const groups = groupBy(shown, ([, description]) => JSON.stringify(description));
  return new Map(Array.from(groups, ([key, members]) => [key, members.map(([index]) => index)]));
}

/** The operators of `plan` that have no like one in `other`. Where it only has more of a kind, the later ones. */
export function changeFlags(plan: DrawnPlan, other: DrawnPlan, kind: 'added' | 'removed'): Map<number, Flag> {
  const others = alike(other);
  const extra = [...alike(plan)].flatMap(([key, indexes]) => indexes.slice(others.get(key)?.length ?? 0));
  return new Map(extra.map((index) => [index, { kind, badge: kind === 'added' ? 'new' : 'gone' }]));
}
