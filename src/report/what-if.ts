import type { CteDeclaration } from '../cte/decision.js';
import { escapingReference } from '../cte/outer-reference.js';
import { withViewShared } from '../cte/views.js';
import { isDeterministicPlan, planHas } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { transformDownWithSubqueries } from '../ir/subqueries.js';
import { SqlError } from '../support/errors.js';
import type { Profile } from '../support/releases/profile.js';
import type { Settings } from '../support/settings/setting.js';
import type { Span } from '../support/source.js';
import { counted, listed, times } from '../support/text.js';
import { hasCteOptions } from './findings/needs-newer-spark.js';
import { type Found, findingsOf, placeOf } from './findings.js';
import { type Measurement, measure, type Planned } from './measurement.js';
import { advantages, countOf, scanCount, shortName } from './plan-qualities.js';
import type { CountChange, FindingRule, WhatIf } from './result.js';

/** A statement as it was planned, and the means to plan it again. */
export interface Trial {
  readonly spark: Profile;
  readonly settings: Settings;
  readonly statement: Span;
  readonly ctes: readonly CteDeclaration[];
  readonly analyzed: LogicalPlan;
  readonly measurement: Measurement;
  readonly findings: readonly Found[];
  replan(analyzed: LogicalPlan): Planned;
}

/** Findings that make results wrong or absent, with what it is to lose and to gain each. */
const HARMS: readonly { readonly rule: FindingRule; readonly without: string; readonly with: string }[] = [
  { rule: 'inconsistent-rows', without: 'the same rows for every reader', with: 'readers may then see different rows' },
  {
    rule: 'filter-applied-twice',
    without: 'a random filter that is applied once',
    with: 'a random filter is then applied twice',
  },
  {
    rule: 'spark-fails',
    without: 'a plan that Spark can make',
    with: 'Spark then fails to plan it correctly',
  },
];

/** MATERIALIZED is an error on a CTE that reads an outer query. */
function isCorrelated(cte: CteDeclaration, ctes: readonly CteDeclaration[]): boolean {
  const bodies = new Map(ctes.map(({ id, bodies: [body] }) => [id, body]));
  return cte.bodies.some((body) => escapingReference(body, (id) => bodies.get(id)));
}

function withOption(trial: Trial, cte: CteDeclaration, option: WhatIf['option']): LogicalPlan {
  if (cte.view) return withViewShared(trial.analyzed, cte.id);
  const ids = new Set(trial.ctes.filter((other) => placeOf(other) === placeOf(cte)).map(({ id }) => id));
  return transformDownWithSubqueries(
    trial.analyzed,
    (plan) =>
      plan.kind === 'CTERelationDef' && ids.has(plan.id)
        ? { ...plan, option: option === 'none' ? undefined : option }
        : plan,
    (plan) => planHas(plan, 'CTERelationDef'),
  );
}

function changeText({ before, after }: CountChange, noun: string): string[] {
  const gap = Math.abs(after - before);
  return gap === 0 ? [] : [counted(gap, `${after > before ? 'more' : 'fewer'} ${noun}`)];
}

function refusal(option: WhatIf['option'], message: string): WhatIf {
  return { option, gains: [], costs: [message], recommended: false, message };
}

function judge(
  trial: Trial,
  cte: CteDeclaration,
  option: WhatIf['option'],
  analyzed: LogicalPlan,
  other: Measurement,
): WhatIf {
  const now = trial.measurement;
  const [before, after] = [now.countsOf(cte.id), other.countsOf(cte.id)];
  const change = (count: (plan: Measurement) => number): CountChange => ({ before: count(now), after: count(other) });
  const [scans, shuffles] = [change(scanCount), change((plan) => countOf(plan, 'ShuffleExchangeExec'))];
  const [gained, lost] = [advantages(other, now), advantages(now, other)];
  const later = findingsOf(trial.ctes, analyzed, other, trial);
  const count = (findings: readonly Found[], rule: FindingRule): number =>
    findings.filter((finding) => finding.rule === rule).length;
  const harms = HARMS.filter(({ rule }) => count(later, rule) > count(trial.findings, rule)).map((harm) => harm.with);
  const mended = HARMS.filter(({ rule }) => count(later, rule) < count(trial.findings, rule)).map(
    (harm) => harm.without,
  );
  const wasteful = trial.findings.some((finding) => finding.cte === cte && finding.rule === 'recomputed');
  const helps =
    option === 'MATERIALIZED'
      ? wasteful && after.computed < before.computed && scans.after <= scans.before
      : after.computed <= before.computed &&
        scans.after <= scans.before &&
        (shuffles.after < shuffles.before || gained.length > 0);
  // A change that saves work but leaves a harmful finding in place is not recommended, since users would take it for
  // the cure.
  const stillHarmed = later.some(
    (finding) =>
      finding.cte && placeOf(finding.cte) === placeOf(cte) && HARMS.some(({ rule }) => rule === finding.rule),
  );
  const saves = helps && !stillHarmed && !lost.some((quality) => quality.vital);
  const recommended = harms.length === 0 && (mended.length > 0 || saves);
  const reread = [...after.tables].filter(([table, runs]) => runs !== before.tables.get(table)).slice(0, 2);
  const named = reread.reduce((sum, [table, runs]) => sum + runs - (before.tables.get(table) ?? 0), 0);
  const effects = [
    after.computed === 0 ? 'optimized away' : `computed ${times(after.computed)}`,
    ...reread.map(([table, runs]) => `${shortName(table)} read ${times(runs)}`),
    ...(named === scans.after - scans.before ? [] : changeText(scans, 'scan').map((text) => `${text} in all`)),
    ...changeText(shuffles, 'shuffle'),
  ];
  const gains = [...gained.map(({ text }) => text), ...mended];
  const costs = [...lost.map(({ text }) => `it loses ${text}`), ...harms];
  const message = [effects.join(', '), ...(gains.length > 0 ? [`it gains ${listed(gains)}`] : []), ...costs].join('; ');
  return { option, computed: after.computed, reads: after.reads, scans, shuffles, gains, costs, recommended, message };
}

/** Spark does not serve a random or recursive query from its cache. */
function workaroundFor(cte: CteDeclaration, { spark, measurement: { decisions } }: Trial): string {
  const way =
    (decisions.get(cte.id)?.deterministic ?? cte.bodies.every(isDeterministicPlan)) && !cte.recursive
      ? `run CACHE TABLE name AS <the CTE's query${spark.has('missesCachedCtes') ? ', with no WITH' : ''}> first, or write it`
      : 'write a random or recursive CTE';
  return `Spark ${spark.version} has no MATERIALIZED. There, ${way} to a staging table.`;
}

/** Plans the statement again with MATERIALIZED added to a CTE, or taken from it. */
export function whatIf(trial: Trial, cte: CteDeclaration): WhatIf {
  if (cte.substituted) {
    const message = `no effect, because Spark ${trial.spark.version} inlines every CTE of a write`;
    return { ...refusal('MATERIALIZED', message), workaround: workaroundFor(cte, trial) };
  }
  const option = cte.option === 'MATERIALIZED' ? 'none' : 'MATERIALIZED';
  if (option === 'MATERIALIZED' && isCorrelated(cte, trial.ctes))
    return refusal(option, 'not allowed, because the CTE reads a column of an outer query');
  const analyzed = withOption(trial, cte, option);
  try {
    const verdict = judge(trial, cte, option, analyzed, measure(trial.replan(analyzed)));
    const isWanted = option === 'MATERIALIZED' || !verdict.recommended;
    return isWanted && !hasCteOptions(trial.spark) ? { ...verdict, workaround: workaroundFor(cte, trial) } : verdict;
  } catch (error) {
    if (error instanceof SqlError) return refusal(option, `it cannot be planned (${error.condition})`);
    throw error;
  }
}
