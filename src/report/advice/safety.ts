// The ways in which sharing a CTE could change a statement's rows, or make it fail.

import type { CteDeclaration } from '../../cte/decision.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { referencesOf } from '../../ir/properties.js';
import { isPhysical, type PhysicalPlan } from '../../physical/operator.js';
import { groupBy } from '../../support/collections.js';
import { ANSI } from '../../support/settings/general.js';
import { belongsTo } from '../copies.js';
import { ancestorsOf, originOf, type Run } from '../executed.js';
import type { Measurement } from '../measurement.js';
import { shown } from '../traits.js';
import { type Evaluation, Evaluations } from './evaluations.js';
import { failureOf } from './fallible.js';
import { type Guard, keyOf, listOf, nullTestsOf, unmet } from './guards.js';
import { isInView } from './obstacles.js';
import type { Use } from './readers.js';
import type { Trial } from './trial.js';

/** A reader's filter tests its conjuncts in their written order, where some were pushed ahead of the others before. */
function riskyFilterAbove(run: Run): PhysicalPlan | undefined {
  const reader = [...ancestorsOf(run)].find(({ operator }) => operator.kind !== 'ProjectExec')?.operator;
  const canFail = (e: Expression): boolean => failureOf(e, true, false) === 'value';
  return reader?.kind === 'FilterExec' && expressionTree.some(reader.condition, canFail) ? reader : undefined;
}

/** The shuffles through which a plan shares the CTE, and the readers' filters that can fail on its rows. */
export function sharedCopies({ runs }: Measurement, cte: number): PhysicalPlan[] {
  const shuffles = runs.filter(({ operator }) => operator.kind === 'ShuffleExchangeExec' && belongsTo(operator, cte));
  const all = new Set(shuffles);
  const added = shuffles.filter(({ operator }) =>
    originOf(operator).some((entry) => entry.cte === cte && entry.site < 0),
  );
  // A body that ends in a repartition gets no shuffle of its own.
  const tops =
    added.length > 0 ? added : shuffles.filter((run) => ![...ancestorsOf(run)].some((above) => all.has(above)));
  const copies = tops.map(({ operator }) => operator).filter(isPhysical);
  const reuses = runs.filter(
    ({ operator }) => operator.kind === 'ReusedExchangeExec' && copies.includes(operator.target),
  );
  return [...copies, ...[...tops, ...reuses].flatMap((run) => riskyFilterAbove(run) ?? [])];
}

/**
 * A test for NULL keeps nothing from an expression that gives NULL for those rows. A sum of BIGINTs has such room that
 * only a filter on its own values is taken to keep it from overflowing.
 */
function needed({ expression, guards, failure }: Evaluation): Guard[] {
  const moot = new Set(nullTestsOf(expression));
  const bears = ({ condition }: Guard): boolean =>
    expression.kind !== 'AggregateCall' ||
    failure === 'value' ||
    (!!condition && condition.kind !== 'IsNotNull' && referencesOf(condition).intersects(referencesOf(expression)));
  return listOf(guards).filter((guard) => !moot.has(guard.key) && bears(guard));
}

function evaluationsIn(roots: readonly PhysicalPlan[], cte: number, { context, isGuessed }: Trial): Evaluation[] {
  const isAnsi = context.settings.get(ANSI);
  const evaluations = new Evaluations(cte, (e) => failureOf(e, isAnsi, isGuessed));
  for (const root of roots) evaluations.add(root);
  return evaluations.found;
}

/** The readers of a view are not in sight, and their filters may be what keeps bad values out. */
export function failureInView(cte: CteDeclaration, copies: readonly PhysicalPlan[], trial: Trial): string | undefined {
  if (!isInView(cte, trial)) return undefined;
  const risky = evaluationsIn(copies, cte.id, trial).find(({ failure }) => failure === 'value');
  return (
    risky &&
    `${shown(trial.printer.print(risky.expression))} could fail on rows that a reader of the view keeps from it now`
  );
}

const byGuards = (evaluations: readonly Evaluation[]): Map<number, Evaluation> =>
  new Map(evaluations.map((each) => [keyOf(each.guards), each]));

/** The first expression that `copies` evaluate on rows for which the plan `before` did not, if it can fail there. */
export function newFailure(
  cte: number,
  before: Measurement,
  copies: readonly PhysicalPlan[],
  trial: Trial,
): string | undefined {
  const { printer } = trial;
  const byKey = (roots: readonly PhysicalPlan[]): Map<number, Evaluation[]> =>
    groupBy(evaluationsIn(roots, cte, trial), ({ expression }) => expressionKey(expression));
  const later = byKey(copies);
  if (later.size === 0) return undefined;
  const earlier = byKey([before.staticPlan]);
  for (const [key, evaluations] of later) {
    const old = byGuards(earlier.get(key) ?? []);
    const changed = [...byGuards(evaluations)].filter(([guards]) => !old.has(guards));
    const options = changed.length > 0 ? Array.from(old.values(), needed) : [];
    for (const [, { expression, guards, failure }] of changed) {
      const lacking = unmet(listOf(guards), options);
      if (!lacking) continue;
      const [guard] = lacking.toSorted(
        (a, b) => Number(a.condition?.kind === 'IsNotNull') - Number(b.condition?.kind === 'IsNotNull'),
      );
      const keeper = guard?.condition ? shown(printer.print(guard.condition)) : guard?.name;
      const rows = keeper ? `rows that ${keeper} keeps from it now` : 'rows for which no reader needs it';
      return `${shown(printer.print(expression))} could ${failure === 'value' ? 'fail' : 'overflow'} on ${rows}`;
    }
  }
  return undefined;
}

function isSorted(plan: LogicalPlan, ctes: readonly CteDeclaration[]): boolean {
  if (plan.kind === 'Sort') return true;
  if (plan.kind === 'CTERelationRef')
    return ctes.some(({ id, bodies: [body] }) => id === plan.cteId && body !== undefined && isSorted(body, ctes));
  if (plan.kind === 'Union') return plan.children.some((child) => isSorted(child, ctes));
  const reorders = /^(Aggregate|Distinct|Window|Repartition|Rebalance)/.test(plan.kind);
  return 'child' in plan && !reorders && isSorted(plan.child, ctes);
}

/** The shuffle that shares a CTE deals its rows out anew. */
export function shuffleRisks(
  { bodies }: CteDeclaration,
  { order, chance }: Use,
  ctes: readonly CteDeclaration[],
): string[] {
  return [
    ...(chance
      ? [`a reader has ${chance}, which would then ${chance.endsWith(')') ? 'give other values' : 'keep other rows'}`]
      : []),
    ...(order && bodies.some((body) => isSorted(body, ctes))
      ? [`${order} relies on the order of its rows, which is then lost`]
      : []),
  ];
}
