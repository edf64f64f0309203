import type { CteDeclaration } from '../../cte/decision.js';
import { literalCount, maxRows } from '../../ir/max-rows.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { forEachWithSubqueries, subqueriesOf } from '../../ir/subqueries.js';
import { at, groupBy } from '../../support/collections.js';
import { spanKey } from '../../support/source.js';
import { times } from '../../support/text.js';
import { callName, isRandom } from '../calls.js';
import type { Site } from '../counts.js';
import { workOnDisjointRows } from '../disjoint.js';
import { ancestorsOf, originOf, type Run } from '../executed.js';
import { lineSeenFrom } from '../lines.js';
import type { Measurement } from '../measurement.js';
import { choiceIn } from '../ties.js';
import type { FindingCheck, Remark } from './check.js';
import { callRuns, isFedBy, isOtherBody, type Scene } from './scene.js';

function hasUnorderedLimit(body: LogicalPlan, scene: Scene): boolean {
  const isOrdered = (plan: LogicalPlan): boolean =>
    plan.kind === 'Sort'
      ? plan.global
      : ['LocalLimit', 'Offset', 'Project', 'ResolvedHint'].includes(plan.kind) &&
        'child' in plan &&
        isOrdered(plan.child);
  let found = false;
  // Which rows an EXISTS finds makes no difference.
  const tested = new Set<LogicalPlan>();
  forEachWithSubqueries(body, (node) => {
    if (isOtherBody(body, scene)(node) || tested.has(node)) return false;
    for (const { kind, plan } of subqueriesOf(node)) if (kind === 'Exists') tested.add(plan);
    if (node.kind !== 'GlobalLimit' || node.child.kind !== 'LocalLimit' || isOrdered(node.child)) return true;
    const [available, wanted] = [maxRows(node.child.child), literalCount(node.count)];
    found ||= available === undefined || wanted === undefined || available > wanted;
    return true;
  });
  return found;
}

/** Whether runs of one operator were made for several references to this CTE, and not for those to one inside it. */
function servesReadersOf(runs: readonly Run[], cte: number): boolean {
  const paths = runs.map(({ operator }) => {
    const origin = originOf(operator);
    const path = origin.slice(0, origin.findIndex((entry) => entry.cte === cte) + 1);
    return path.map(({ reference }) => (reference ? spanKey(reference) : ''));
  });
  const kinds = (part: (path: string[]) => string[]): number => new Set(paths.map((path) => `${part(path)}`)).size;
  return kinds((path) => path.slice(-1)) > 1 && kinds((path) => path.slice(0, -1)) === 1;
}

/** Whether a CTE that this one reads has the finding on the same operator. */
function isToldBelow({ runs }: Site, cte: number, { countsOf }: Measurement): boolean {
  const run = at(runs, 0);
  const ids = originOf(run.operator).map((entry) => entry.cte);
  return ids
    .slice(0, ids.indexOf(cte))
    .some((inner) =>
      countsOf(inner).sites.some((site) => site.runs.includes(run) && servesReadersOf(site.runs, inner)),
    );
}

/** A window or aggregate that picks among rows, and does so again for another reader. */
function separateChoice(cte: CteDeclaration, { measurement }: Scene): Remark | undefined {
  for (const site of measurement.countsOf(cte.id).sites) {
    if (site.runs.length < 2 || (site.work !== 'window' && site.work !== 'aggregate')) continue;
    if (!servesReadersOf(site.runs, cte.id)) continue;
    const choices = site.runs.flatMap(({ operator }) => choiceIn(operator) ?? []);
    const [choice] = choices;
    if (!choice || choices.length < 2 || isToldBelow(site, cte.id, measurement)) continue;
    if (workOnDisjointRows(site.runs.map(({ operator }) => operator))) continue;
    const what = `${choice.call}${choice.span ? ` at ${lineSeenFrom(choice.span, cte.span)}` : ''}`;
    const evaluated = `${what} is evaluated ${times(choices.length)}`;
    return choice.kind === 'window'
      ? {
          message: `${evaluated}, so if rows tie in its order, its readers may see different rows`,
          remedy: 'End its ORDER BY with a column that is unique',
        }
      : {
          message: `${evaluated}, so if a group has several values, its readers may see different ones`,
          remedy: 'Use min, max or max_by, which pick the same value each time',
        };
  }
  return undefined;
}

/** Each use of a view draws a seed for a TABLESAMPLE that has none. Gives how many of one sample's seeds run. */
function sampleSeeds({ bodies }: CteDeclaration, scene: Scene): number {
  const running = new Set(
    scene.measurement.runs.flatMap(({ operator }) => (operator.kind === 'SampleExec' ? operator.seed : [])),
  );
  if (running.size < 2) return 0;
  const seeds = bodies.flatMap((body) => {
    const own: bigint[] = [];
    forEachWithSubqueries(body, (node) => {
      if (node.kind === 'Sample') own.push(node.seed);
    });
    return [...own.entries()].filter(([, seed]) => running.has(seed));
  });
  const byPosition = groupBy(seeds, ([position]) => position).values();
  return Math.max(0, ...Array.from(byPosition, (same) => new Set(same.map(([, seed]) => seed)).size));
}

export const inconsistentRows: FindingCheck = {
  name: 'inconsistent-rows',
  doc: 'The readers of the CTE may see different rows.',
  check(cte, scene, uses) {
    if (uses[0] !== cte) return undefined;
    const random = callRuns(uses, scene).find(({ call, runs }) => isRandom(call) && runs > 1);
    if (random)
      return `${callName(random.call)} is evaluated ${times(random.runs)}, so its readers may see different rows`;
    const samples = cte.view ? sampleSeeds(cte, scene) : 0;
    if (samples > 1)
      return {
        message: `its TABLESAMPLE is drawn ${times(samples)}, so its readers see different rows`,
        remedy: 'Give it a seed with REPEATABLE, or write its rows to a table',
      };
    const choice = separateChoice(cte, scene);
    if (choice) return choice;
    if (!uses.some((cte) => cte.bodies.some((body) => hasUnorderedLimit(body, scene)))) return undefined;
    const { runs, decisions, countsOf } = scene.measurement;
    if (
      uses.length === 1 &&
      uses.some(({ id }) => decisions.get(id)?.decision === 'materialized' && countsOf(id).computed < 2)
    )
      return undefined;
    const limits = runs.filter(
      ({ operator }) => operator.kind === 'GlobalLimitExec' || operator.kind === 'CollectLimitExec',
    );
    const ours = limits.filter((run) => isFedBy(run, uses));
    const above = new Set(ours.flatMap((run) => [...ancestorsOf(run)]));
    const separate = ours.filter((run) => !above.has(run)).length;
    return separate > 1
      ? `its LIMIT has no ORDER BY and is applied ${times(separate)}, so its readers may see different rows`
      : undefined;
  },
};
