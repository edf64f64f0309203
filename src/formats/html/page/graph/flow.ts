// The operators that are shown, and the arrows between them. A reuse is no operator here: its reader gets an arrow
// straight from the operator that it shares.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { at } from '../../../../support/collections.js';
import { type Description, describeAll } from './describe.js';

export interface Link {
  readonly from: Step;
  readonly to: Step;
  /** The operator of the plan that reuses `from`, where the reader does not read it directly. */
  readonly reuse: number | undefined;
  readonly isSubquery: boolean;
}

export interface Step extends Description {
  /** Of the plan's operator. */
  readonly index: number;
  readonly inputs: Link[];
  readonly readers: Link[];
}

/** The result comes first, and each step before its inputs. Plumbing and bloom filters are shown only if `kept`. */
export function flowOf({ operators }: DrawnPlan, kept: (index: number) => boolean): Step[] {
  const all = describeAll(operators).map(
    (description, index): Step => ({
      ...description,
      index,
      inputs: [],
      readers: [],
    }),
  );
  const shownSubqueries = (index: number): number[] =>
    at(operators, index).subqueries.filter((root) => {
      const { forBloomFilter } = at(operators, at(operators, root).reuses ?? root);
      return !forBloomFilter || kept(root);
    });
  const resolved = (start: number): Pick<Link, 'from' | 'reuse'> => {
    let reuse: number | undefined;
    for (let index = start; ; ) {
      const { inputs, reuses } = at(operators, index);
      const isHidden = at(all, index).role === 'plumbing' && shownSubqueries(index).length === 0 && !kept(index);
      const next = reuses ?? (isHidden ? inputs[0] : undefined);
      if (next === undefined) return { from: at(all, index), reuse };
      if (reuses !== undefined) reuse ??= index;
      index = next;
    }
  };
  const root = resolved(operators.length - 1).from;
  const reached = new Set([root]);
  for (const to of reached) {
    const { inputs } = at(operators, to.index);
    const subqueries = shownSubqueries(to.index);
    for (const [position, index] of [...inputs, ...subqueries].entries()) {
      const link = { ...resolved(index), to, isSubquery: position >= inputs.length };
      to.inputs.push(link);
      link.from.readers.push(link);
      reached.add(link.from);
    }
  }
  return readersFirst(root);
}

function readersFirst(root: Step): Step[] {
  const steps: Step[] = [];
  const seen = new Map<Step, number>();
  const pending = [root];
  for (let step = pending.pop(); step; step = pending.pop()) {
    steps.push(step);
    for (const { from } of step.inputs.toReversed()) {
      seen.set(from, (seen.get(from) ?? 0) + 1);
      if (seen.get(from) === from.readers.length) pending.push(from);
    }
  }
  return steps;
}

/** All other steps whose rows reach these, from however far back. */
export function feeders(steps: readonly Step[]): Step[] {
  const reached = new Set(steps);
  for (const step of reached) for (const { from } of step.inputs) reached.add(from);
  return [...reached].slice(steps.length);
}
