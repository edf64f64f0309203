// What one version of a statement gains and loses against another, in counts and in words.

import type { CteDeclaration } from '../../cte/decision.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { mentionsOf } from '../../ir/properties.js';
import { briefBytes } from '../../support/bytes.js';
import { groupBy } from '../../support/collections.js';
import { counted, listed, times } from '../../support/text.js';
import type { Site } from '../counts.js';
import { ancestorsOf, columnsOf, type Run, scanIn, tableOf } from '../executed.js';
import { type Found, findingsOnCtes, placeOf } from '../findings.js';
import { type Measurement, measure } from '../measurement.js';
import { advantages, countOf, scanCount, shortName } from '../plan-qualities.js';
import type { CountChange, FindingRule, WhatIf } from '../result.js';
import { SELECTIVITIES, sharesOf } from './effort.js';
import type { Trial, Version } from './trial.js';

/** Findings that make results wrong or absent, with what it is to lose and to gain each. */
const HARMS: readonly { readonly rule: FindingRule; readonly without: string; readonly with: string }[] = [
  { rule: 'inconsistent-rows', without: 'the same rows for every reader', with: 'readers may then see different rows' },
  {
    rule: 'filter-applied-twice',
    without: 'a random filter that is applied once',
    with: 'a random filter is then applied twice',
  },
  { rule: 'spark-fails', without: 'a plan that Spark can make', with: 'Spark then fails to plan it correctly' },
];

/** One that has a remedy of its own, as ties have, is better cured by that. */
export const isHarm = ({ rule, remedy }: Found): boolean =>
  HARMS.some((harm) => harm.rule === rule) && !(rule === 'inconsistent-rows' && remedy);

export function versionOf(analyzed: LogicalPlan, trial: Trial): Version {
  const measurement = measure(trial.replan(analyzed));
  return {
    analyzed,
    measurement,
    findings: findingsOnCtes(trial.ctes, analyzed, measurement, { ...trial.context, statement: trial.statement.span }),
  };
}

export interface Comparison extends Required<Pick<WhatIf, 'computed' | 'reads' | 'scans' | 'shuffles' | 'gains'>> {
  readonly effects: readonly string[];
  readonly costs: readonly string[];
  /** The costs that change the result, or make the statement fail. */
  readonly harms: readonly string[];
  /** A cost that can exceed any number of recomputations. */
  readonly graveCost: string | undefined;
  readonly mends: boolean;
  /** A harmful finding stays on the CTE. Users would take a change that merely saves work for its cure. */
  readonly leavesHarm: boolean;
}

function changeText({ before, after }: CountChange, noun: string): string[] {
  const gap = Math.abs(after - before);
  return gap === 0 ? [] : [counted(gap, `${after > before ? 'more' : 'fewer'} ${noun}`)];
}

/** The columns by which the rows of a scan are filtered before any other work. */
function filteredColumns(scan: Run): string[] {
  const above = [...ancestorsOf(scan)]
    .slice(0, 2)
    .flatMap(({ operator }) => (operator.kind === 'FilterExec' ? operator.condition : []));
  const conditions = [...(scanIn(scan.operator)?.partitionFilters ?? []), ...above.slice(0, 1)];
  return conditions.flatMap((condition) => {
    const shares = sharesOf(condition, SELECTIVITIES[0]);
    return mentionsOf([condition]).flatMap(({ id, name }) => ((shares.get(id) ?? 1) < 1 ? name : []));
  });
}

const scansOf = (measurement: Measurement, cte: number): Map<string | undefined, Site[]> =>
  groupBy(
    measurement.countsOf(cte).sites.filter(({ table }) => table),
    ({ table }) => table,
  );

/** The filters that every copy's scan of a table had and the shared one lacks, and the columns that it has besides. */
export function scanLosses(
  cte: number,
  before: Measurement,
  after: Measurement,
): { filters: string[]; columns: string[] } {
  const later = scansOf(after, cte);
  const losses = Array.from(scansOf(before, cte), ([table = '', sites]) => {
    const [old, now] = [sites.flatMap(({ runs }) => runs), (later.get(table) ?? []).flatMap(({ runs }) => runs)];
    const [had, has] = [old.map(filteredColumns), new Set(now.flatMap(filteredColumns))];
    const lost = had.some((columns) => columns.length === 0)
      ? []
      : [...new Set(had.flat())].filter((name) => !has.has(name));
    const widest = (runs: readonly Run[]): number =>
      Math.max(0, ...runs.map(({ operator }) => columnsOf(operator).length));
    const wider = `it reads ${widest(now)} columns of ${shortName(table)}, where no copy read over ${widest(old)}`;
    return {
      filters:
        lost.length > 0 && now.length > 0
          ? [`it loses the readers' filter on ${listed(lost, 3)} of ${shortName(table)}`]
          : [],
      columns: widest(now) > widest(old) ? [wider] : [],
    };
  });
  return { filters: losses.flatMap(({ filters }) => filters), columns: losses.flatMap(({ columns }) => columns) };
}

function bytesRead({ runs }: Measurement): bigint {
  return runs.reduce((bytes, { operator }) => bytes + (tableOf(operator)?.sizeInBytes ?? 0n), 0n);
}

export function compared(cte: CteDeclaration, first: Version, second: Version): Comparison {
  const [now, other] = [first.measurement, second.measurement];
  const [before, after] = [now.countsOf(cte.id), other.countsOf(cte.id)];
  const change = (count: (plan: Measurement) => number): CountChange => ({ before: count(now), after: count(other) });
  const [scans, shuffles] = [change(scanCount), change((plan) => countOf(plan, 'ShuffleExchangeExec'))];
  const count = ({ findings }: Version, rule: FindingRule): number =>
    findings.filter((finding) => finding.rule === rule && isHarm(finding)).length;
  const caused = HARMS.filter(({ rule }) => count(second, rule) > count(first, rule)).map((harm) => harm.with);
  const mended = HARMS.filter(({ rule }) => count(second, rule) < count(first, rule)).map((harm) => harm.without);
  const reread = [...after.tables].filter(([table, runs]) => runs !== before.tables.get(table)).slice(0, 2);
  const named = reread.reduce((sum, [table, runs]) => sum + runs - (before.tables.get(table) ?? 0), 0);
  const spared = bytesRead(now) - bytesRead(other);
  const lost = advantages(now, other);
  const losses = (weight: string): string[] =>
    lost.flatMap((each) => (each.weight === weight ? `it loses ${each.text}` : []));
  return {
    computed: after.computed,
    reads: after.reads,
    scans,
    shuffles,
    effects: [
      after.computed === 0 ? 'optimized away' : `computed ${times(after.computed)}`,
      ...reread.map(([table, runs]) => `${shortName(table)} read ${times(runs)}`),
      ...(named === scans.after - scans.before ? [] : changeText(scans, 'scan').map((text) => `${text} in all`)),
      ...(spared > 0n ? [`${briefBytes(spared)} less to scan`] : []),
      ...changeText(shuffles, 'shuffle'),
    ],
    gains: [...advantages(other, now).map(({ text }) => text), ...mended],
    costs: [...lost.map(({ text }) => `it loses ${text}`), ...caused],
    harms: [...losses('result'), ...caused],
    graveCost: losses('grave')[0],
    mends: mended.length > 0,
    leavesHarm: second.findings.some((found) => found.cte && placeOf(found.cte) === placeOf(cte) && isHarm(found)),
  };
}

/** The part of a what-if that tells of the plan. */
export function told({
  computed,
  reads,
  scans,
  shuffles,
  effects,
  gains,
  costs,
}: Comparison): Omit<WhatIf, 'option' | 'recommended' | 'verdict'> {
  const message = [effects.join(', '), ...(gains.length > 0 ? [`it gains ${listed(gains)}`] : []), ...costs].join('; ');
  return { computed, reads, scans, shuffles, gains, costs, message };
}
