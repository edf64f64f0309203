import type { LogicalPlan } from '../../ir/plan.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { at, distinctBy, groupBy } from '../../support/collections.js';
import type { Span } from '../../support/source.js';
import { listed } from '../../support/text.js';
import type { Site } from '../counts.js';
import { workOnDisjointRows } from '../disjoint.js';
import { ancestorsOf, type Run, tableOf, type Work, workOf } from '../executed.js';
import { lineSeenFrom, linesText } from '../lines.js';
import { repeatedWork, runsText } from '../repeated-work.js';
import { sizeOfTables } from '../sizes.js';
import { encloses, twinsIn, type WrittenQuery } from '../twins.js';
import { isHeavy } from '../waste.js';
import type { FindingCheck, PlacedRemark } from './check.js';
import type { Scene } from './scene.js';

const COSTLY: readonly (Work | undefined)[] = ['join', 'aggregate', 'window'];

/** The spans of the operators in a query's own text, in an order that equal queries share. */
function spansIn(body: LogicalPlan): Span[] {
  const spans = new Set<Span>();
  forEachWithSubqueries(body, (plan) => {
    if (plan !== body && plan.kind === 'Project' && plan.tags?.view) return false;
    if ('span' in plan && plan.span) spans.add(plan.span);
    return true;
  });
  return [...spans];
}

/** Each costly operator that runs for several of the places, with one run for each. */
function repeatedSites(places: readonly WrittenQuery[], bySpan: ReadonlyMap<Span | undefined, Run[]>): Site[] {
  const found = places.flatMap(({ bodies }) => {
    const runs = bodies.flatMap((body) =>
      spansIn(body).flatMap((span, index) =>
        (bySpan.get(span) ?? []).map((run) => ({ run, key: `${index} ${workOf(run.operator)}` })),
      ),
    );
    return distinctBy(runs, ({ key }) => key);
  });
  return [...groupBy(found, ({ key }) => key).values()]
    .filter((same) => same.length > 1)
    .map((same) => ({
      runs: same.map(({ run }) => run),
      work: workOf(at(same, 0).run.operator),
      table: undefined,
      own: true,
    }));
}

/** The text that goes away with a query: its own, and that of the CTEs which only it reads. */
function extentOf({ span, bodies }: Pick<WrittenQuery, 'span' | 'bodies'>, scene: Scene): Span[] {
  const spans = [span];
  for (const body of bodies.slice(0, 1)) {
    forEachWithSubqueries(body, (plan) => {
      if (plan.kind !== 'CTERelationRef' || scene.measurement.decisions.get(plan.cteId)?.references !== 1) return;
      const cte = scene.ctes.find(({ id }) => id === plan.cteId);
      if (cte) spans.push(...extentOf(cte, scene));
    });
  }
  return spans;
}

function subjectText(places: readonly WrittenQuery[]): string {
  const { span } = at(places, 0);
  const lines = places.map((place) => lineSeenFrom(place.span, span));
  if (places.every(({ name }) => name === undefined)) {
    const distinct = [...new Set(lines)];
    const where = distinct.length > 1 ? `at ${linesText(distinct)}` : `${places.length} times at ${distinct}`;
    return `the same subquery is written ${where}`;
  }
  const names = places.map(({ name = 'the subquery' }, index) => `${name} (${lines[index]})`);
  return `${listed(names, 4)} are the same query`;
}

function remedyFor(places: readonly WrittenQuery[]): string {
  if (places.some(({ correlated }) => correlated)) return 'Compute it once, as a column or a join, and use that';
  return 'Write it once, as a CTE, and share that: naming it alone would not make Spark compute it once';
}

function remarkOn(places: readonly WrittenQuery[], sites: readonly Site[], scene: Scene): PlacedRemark {
  const extra = new Set(sites.flatMap(({ runs }) => runs.slice(1)));
  const rereads = scene.measurement.runs.flatMap((run) => {
    const table = run.forBloomFilter ? undefined : tableOf(run.operator);
    return table && [...ancestorsOf(run)].some((above) => extra.has(above)) ? table : [];
  });
  return {
    span: at(places, 0).span,
    places: places.map(({ span }) => span),
    message: `${subjectText(places)}, and ${runsText(repeatedWork({ sites }))}`,
    remedy: remedyFor(places),
    size: {
      ...sizeOfTables(rereads),
      ...(rereads.length > 0 && { extraScans: rereads.length }),
      operators: extra.size + rereads.length,
    },
  };
}

export const writtenTwice: FindingCheck = {
  name: 'repeated-work',
  doc: 'The same subquery or CTE is written twice, and its join, aggregate or window runs twice.',
  find(scene) {
    const costly = scene.measurement.runs.filter((run) => !run.forBloomFilter && COSTLY.includes(workOf(run.operator)));
    if (costly.length < 2) return [];
    const bySpan = groupBy(costly, ({ operator }) => ('span' in operator ? operator.span : undefined));
    const repeated = twinsIn(scene.analyzed, scene.ctes).flatMap((places) => {
      const sites = repeatedSites(places, bySpan).filter(
        (site) => isHeavy(site, scene.settings) && !workOnDisjointRows(site.runs.map(({ operator }) => operator)),
      );
      return sites.length > 0 ? { places, sites, extent: places.flatMap((place) => extentOf(place, scene)) } : [];
    });
    // The parts of two equal queries are equal too, which is no further news.
    const isPart = (places: readonly WrittenQuery[]): boolean =>
      repeated.some(
        (whole) =>
          whole.places !== places && places.every(({ span }) => whole.extent.some((outer) => encloses(outer, span))),
      );
    return repeated.filter(({ places }) => !isPart(places)).map(({ places, sites }) => remarkOn(places, sites, scene));
  },
};
