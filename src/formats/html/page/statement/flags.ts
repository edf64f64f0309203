// Which operators of a plan stand out, whatever is chosen.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { at, groupBy } from '../../../../support/collections.js';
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

interface Signature {
  readonly index: number;
  readonly own: string;
  /** With that of the exchange or work that its rows go to. */
  readonly placed: string;
}

function signaturesOf({ operators }: DrawnPlan): Signature[] {
  // A golden file does not always tell which table a reuse stands for.
  const descriptions = describeAll(operators, false);
  const destinations = new Map<number, string>();
  const signatures = [...descriptions.entries()].reverse().flatMap(([index, description]) => {
    const { inputs, forBloomFilter } = at(operators, index);
    const [own, destination = ''] = [JSON.stringify(description), destinations.get(index)];
    const passesOn = description.role === 'plumbing' || description.role === 'step';
    for (const input of inputs) destinations.set(input, passesOn ? destination : own);
    const isCompared = description.role !== 'plumbing' && !description.name.startsWith('Reused') && !forBloomFilter;
    return isCompared ? { index, own, placed: own + destination } : [];
  });
  return signatures.reverse();
}

function unmatched(ours: readonly Signature[], theirs: readonly Signature[], key: 'own' | 'placed'): Signature[] {
  const others = groupBy(theirs, (signature) => signature[key]);
  return ours.filter((signature) => !others.get(signature[key])?.pop());
}

/** The operators of `plan` that have no like one in `other`. Those in a like place are paired first. */
export function changeFlags(plan: DrawnPlan, other: DrawnPlan, kind: 'added' | 'removed'): Map<number, Flag> {
  const [ours, theirs] = [signaturesOf(plan), signaturesOf(other)];
  const extra = unmatched(unmatched(ours, theirs, 'placed'), unmatched(theirs, ours, 'placed'), 'own');
  return new Map(extra.map(({ index }) => [index, { kind, badge: kind === 'added' ? 'new' : 'gone' }]));
}
