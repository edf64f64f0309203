// Projections and filters carry no origin, so the calls in a CTE are found again in the plan by their seeds, spans and ids.
import type { Call, Expression, PythonUdf } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { expressionHas, isDeterministic } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { expressionsOf } from '../ir/plan-tree.js';
import { forEachWithSubqueries } from '../ir/subqueries.js';
import { groupBy } from '../support/collections.js';
import { isDrawnSeed } from '../support/context.js';
import { spanKey } from '../support/source.js';
import { ancestorsOf, expressionsIn, type Run, scanIn } from './executed.js';

export type TrackedCall = Call | PythonUdf;

const isTracked = (e: Expression): e is TrackedCall =>
  e.kind === 'PythonUdf' || (e.kind === 'Call' && !e.fn.deterministic);

export function callsIn(expressions: readonly Expression[]): TrackedCall[] {
  return expressions
    .filter((e) => !isDeterministic(e) || expressionHas(e, 'PythonUdf'))
    .flatMap((e) => expressionTree.collect(e, isTracked));
}

export const isRandom = (call: TrackedCall): boolean => call.kind === 'Call' || !call.deterministic;
export const callName = (call: TrackedCall): string =>
  `${call.kind === 'Call' ? (call.spelling ?? call.fn.name) : call.name}()`;

/** The same for every copy of a call, whatever ids its arguments have. */
export function callKey(call: TrackedCall): string {
  if (call.kind === 'PythonUdf') return `${call.resultId}`;
  // A drawn seed also survives the replacement of one function by another.
  const seed = call.options?.seed;
  if (typeof seed === 'bigint' && isDrawnSeed(seed)) return `seed ${seed}`;
  return call.span ? spanKey(call.span) : call.fn.name;
}

/** The non-deterministic calls and UDFs in a plan and its subqueries, but not those in `skipped` subtrees. */
export function trackedCalls(plan: LogicalPlan, skipped: (plan: LogicalPlan) => boolean = () => false): TrackedCall[] {
  const calls: TrackedCall[][] = [];
  forEachWithSubqueries(plan, (node) => {
    if (skipped(node)) return false;
    return calls.push(callsIn(expressionsOf(node)));
  });
  return calls.flat();
}

/** For each call's key, the operators that evaluate it. */
export function evaluationsOf(runs: readonly Run[]): Map<string, Run[]> {
  // A scan only lists the filters of the operator above it.
  const evaluating = runs.filter((run) => !run.forBloomFilter && !scanIn(run.operator));
  const found = evaluating.flatMap((run) =>
    [...new Set(callsIn(expressionsIn(run.operator)).map(callKey))].map((key) => ({ key, run })),
  );
  return new Map(
    Array.from(
      groupBy(found, ({ key }) => key),
      ([key, list]) => [key, list.map(({ run }) => run)],
    ),
  );
}

/** Those that have none of the others above them: one for each separate stream of rows. */
export function outermost(runs: readonly Run[]): Run[] {
  const all = new Set(runs);
  return runs.filter((run) => ![...ancestorsOf(run)].some((above) => all.has(above)));
}
