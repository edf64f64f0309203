// Plans a statement again with one CTE shared, or with its sharing taken away, and judges the change.

import type { CteDeclaration } from '../../cte/decision.js';
import { withViewShared } from '../../cte/views.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { at, zip } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { quoteIfNeeded } from '../../support/names.js';
import { hasCteOptions } from '../findings/needs-newer-spark.js';
import { measure } from '../measurement.js';
import type { WhatIf } from '../result.js';
import { cacheScript, scriptText, storingPlan } from './cache-script.js';
import { type CarriedFilter, carriedFilter } from './carried-filter.js';
import { type Comparison, compared, isHarm, scanLosses, told, versionOf } from './comparison.js';
import { CARRIED, GUARD, inlined, shared, withDefinitions } from './form.js';
import { explained, isCorrelated, liesIn, obstacleTo } from './obstacles.js';
import { combined, readingsIn, type Use } from './readers.js';
import { failureInView, newFailure, sharedCopies, shuffleRisks } from './safety.js';
import { effortOf, idsOf, type Trial, type Version } from './trial.js';

/** The estimates are rough, so a change must save this much of the work that is done for the CTE. */
export const MARGIN = 0.1;

export interface Outcome {
  readonly whatIf: WhatIf;
  /** The statement with the change, if that is recommended. */
  readonly changed?: Version | undefined;
}

const against = (reason: string): string => `Not recommended: ${reason}.`;

/** A what-if that was settled without a plan. */
export function unplanned(option: WhatIf['option'], message: string, verdict = 'Not recommended.'): WhatIf {
  return { option, gains: [], costs: [message], recommended: false, message, verdict };
}

function planning(option: WhatIf['option'], attempt: () => Outcome): Outcome {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    const message = `Spark could not plan it (${error.condition})`;
    return { whatIf: { ...unplanned(option, message), unsafe: [message] } };
  }
}

/** The least share of each of `wholes` that is saved. */
const leastSaved = (before: readonly number[], after: readonly number[], wholes: readonly number[]): number =>
  Math.min(...zip(before, after).map(([old, now], index) => (old - now) / (at(wholes, index) || 1)));

/** The statement with the CTE as a definition, which a view is not, and what its readers do with it. */
function readersOf(cte: CteDeclaration, { analyzed }: Version, trial: Trial): { plan: LogicalPlan; use: Use } {
  const plan = cte.view ? withViewShared(analyzed, cte.id) : analyzed;
  const readings = readingsIn(plan, { statement: trial.statement.span, context: trial.context });
  const all = [...idsOf(cte, trial)].flatMap((id) => readings.get(id) ?? []);
  return { plan, use: combined(all, at(cte.bodies, 0)) };
}

function howToWrite(
  { name, view }: CteDeclaration,
  filter: string | undefined,
  { context }: Trial,
): string | undefined {
  const byKeyword = hasCteOptions(context.spark);
  if (byKeyword && !filter && !view) return undefined;
  const conditions = [
    ...(byKeyword ? [] : [filter ? `(${GUARD})` : GUARD]),
    ...(filter ? [`${filter} /* ${CARRIED} these */`] : []),
  ];
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
  const cte = quoteIfNeeded(view ? `${name.split('.').at(-1)}_shared` : name);
  const source = view ? `${name}${view.kind === 'function' ? '(...)' : ''}` : '(...)';
  const text = `${cte} AS ${byKeyword ? 'MATERIALIZED ' : ''}(SELECT * FROM ${source}${where})`;
  return `On Spark ${context.spark.version}, ${view ? 'read it through' : 'write'} ${text}, as \`cte-explain fix\` does.`;
}

/** Storing the rows first computes every row and column, so it is judged by a plan of its own. */
function stored(cte: CteDeclaration, now: Version, use: Use, obstacle: string, trial: Trial): WhatIf {
  const refusal = { ...unplanned('MATERIALIZED', `no effect, because ${obstacle}`), obstacle };
  const script = explained(trial.statement).kind === 'CreateView' ? undefined : cacheScript(cte, now.analyzed, trial);
  if (!script) return refusal;
  const alone = measure(trial.replan(storingPlan(cte, trial)));
  const failure = newFailure(cte.id, now.measurement, [alone.staticPlan], trial);
  const unsafe = [...shuffleRisks(cte, use, trial.ctes), ...(failure ? [failure] : [])];
  if (unsafe.length > 0) return { ...refusal, unsafe, verdict: `Nor is a cache safe: ${unsafe[0]}.` };
  const before = effortOf(now.measurement, idsOf(cte, trial));
  const mends = now.findings.some((found) => found.cte === cte && isHarm(found));
  if (!mends && leastSaved(before, effortOf(alone), before) < MARGIN)
    return { ...refusal, verdict: 'Nor would a cache of all its rows and columns pay.' };
  return { ...refusal, script, workaround: scriptText(cte, script), verdict: 'Store its rows first.' };
}

function doubtOf(cte: CteDeclaration, now: Version, change: Comparison, pays: boolean): string | undefined {
  if (change.computed >= now.measurement.countsOf(cte.id).computed) return 'Spark would compute it as often';
  if (change.leavesHarm) return 'that leaves its graver finding in place';
  if (change.graveCost) return 'that can cost more than any recomputation';
  if (change.scans.after > change.scans.before) return 'the statement then has more scans';
  if (pays) return undefined;
  return change.costs.length > 0 ? 'it may lose more than it saves' : 'shuffling its rows may cost more than it saves';
}

export function sharing(cte: CteDeclaration, now: Version, trial: Trial): Outcome {
  const option = 'MATERIALIZED';
  if (isCorrelated(cte, trial.ctes))
    return { whatIf: unplanned(option, 'not allowed, because the CTE reads a column of an outer query') };
  const { context, statement } = trial;
  const { plan, use } = readersOf(cte, now, trial);
  const obstacle = obstacleTo(cte, use, plan, trial);
  if (obstacle) return planning(option, () => ({ whatIf: stored(cte, now, use, obstacle, trial) }));
  const ids = idsOf(cte, trial);

  const attempt = (carried: CarriedFilter | undefined): Outcome & { readonly losesFilters: boolean } => {
    const share = withDefinitions(plan, ids, (definition) =>
      shared(definition, carried?.conditions ?? [], hasCteOptions(context.spark), context),
    );
    const next = versionOf(share, trial);
    const [plain, { filters, columns }] = [
      compared(cte, now, next),
      scanLosses(cte.id, now.measurement, next.measurement),
    ];
    const change = { ...plain, costs: [...plain.costs, ...(plain.graveCost ? [] : filters), ...columns.slice(0, 1)] };
    const copies = sharedCopies(next.measurement, cte.id);
    const failure = newFailure(cte.id, now.measurement, copies, trial) ?? failureInView(cte, copies, trial);
    const unsafe = [...shuffleRisks(cte, use, trial.ctes), ...(failure ? [failure] : []), ...change.harms];
    const [before, after] = [effortOf(now.measurement), effortOf(next.measurement)];
    const pays = leastSaved(before, after, effortOf(now.measurement, ids)) >= MARGIN;
    const doubt = unsafe[0] ?? (change.mends ? undefined : doubtOf(cte, now, change, pays));
    const filter = carried?.text;
    const workaround = doubt ? undefined : howToWrite(cte, filter, trial);
    const whatIf: WhatIf = {
      option,
      ...told(filter ? { ...change, effects: [...change.effects, `with ${filter} carried into it`] } : change),
      recommended: !doubt,
      verdict: doubt ? against(doubt) : 'Recommended.',
      saves: Math.round(leastSaved(before, after, before) * 100) / 100 || 0,
      ...(filter && { filter }),
      ...(unsafe.length > 0 && { unsafe }),
      ...(workaround && { workaround }),
    };
    return { whatIf, changed: doubt ? undefined : next, losesFilters: filters.length > 0 || failure !== undefined };
  };

  const bodyOf = (id: number): LogicalPlan | undefined => trial.ctes.find((other) => other.id === id)?.bodies[0];
  const carried =
    // What one statement's filters imply must not go into a view that others read.
    cte.view || liesIn(cte.span, statement.span)
      ? carriedFilter(at(cte.bodies, 0), use, bodyOf, { statement: statement.span, context })
      : undefined;
  return planning(option, () => {
    if (carried?.isNeeded) return attempt(carried);
    const plain = attempt(undefined);
    const second = carried && plain.losesFilters ? attempt(carried) : undefined;
    return second?.changed ? second : plain;
  });
}

export function inlining(cte: CteDeclaration, now: Version, trial: Trial): Outcome {
  const option = 'none';
  const lacksKeyword = cte.option === 'MATERIALIZED' && !hasCteOptions(trial.context.spark);
  return planning(option, () => {
    const next = versionOf(withDefinitions(now.analyzed, idsOf(cte, trial), inlined), trial);
    const change = compared(cte, now, next);
    const { computed, scans, shuffles, gains } = change;
    const helps =
      computed <= now.measurement.countsOf(cte.id).computed &&
      scans.after <= scans.before &&
      (shuffles.after < shuffles.before || gains.length > 0);
    const isWanted = change.mends || (helps && !change.leavesHarm && !change.graveCost);
    // A reader's filter then moves into the body, where it may meet rows that the body would have dropped.
    const failure = isWanted && newFailure(cte.id, now.measurement, [next.measurement.staticPlan], trial);
    const unsafe = [...(failure ? [failure] : []), ...change.harms];
    const recommended = isWanted && unsafe.length === 0;
    const obstacle = lacksKeyword ? obstacleTo(cte, readersOf(cte, now, trial).use, now.analyzed, trial) : undefined;
    const script = obstacle && !recommended ? cacheScript(cte, now.analyzed, trial) : undefined;
    const workaround =
      lacksKeyword && !recommended && !obstacle ? howToWrite(cte, undefined, trial) : script && scriptText(cte, script);
    const kept = lacksKeyword ? 'That is no better, so get the same effect in another way.' : 'Keep it.';
    const whatIf: WhatIf = {
      option,
      ...told(change),
      recommended,
      verdict: recommended ? 'Recommended.' : failure ? against(failure) : kept,
      ...(unsafe.length > 0 && { unsafe }),
      ...(obstacle && { obstacle }),
      ...(script && { script }),
      ...(workaround && { workaround }),
    };
    return { whatIf, changed: recommended ? next : undefined };
  });
}
