import type { CteDeclaration } from '../cte/decision.js';
import type { LogicalPlan } from '../ir/plan.js';
import { at, groupBy } from '../support/collections.js';
import type { Context } from '../support/context.js';
import { focusOf, type Source, type Span, spanKey } from '../support/source.js';
import { evaluationsOf } from './calls.js';
import { placeIn } from './decisions.js';
import type { FindingCheck, PlacedRemark } from './findings/check.js';
import { filterAppliedTwice } from './findings/filter-applied-twice.js';
import { inconsistentRows } from './findings/inconsistent-rows.js';
import { largeBroadcast } from './findings/large-broadcast.js';
import { materializedNotShared } from './findings/materialized-not-shared.js';
import { needsNewerSpark } from './findings/needs-newer-spark.js';
import { nestedLoopJoin } from './findings/nested-loop-join.js';
import { optionIgnored } from './findings/option-ignored.js';
import { recomputed } from './findings/recomputed.js';
import { repeatedCall } from './findings/repeated-call.js';
import { writtenTwice } from './findings/repeated-work.js';
import type { Scene } from './findings/scene.js';
import { singlePartition } from './findings/single-partition.js';
import { sparkFails } from './findings/spark-fails.js';
import { uncoveredReader } from './findings/uncovered-reader.js';
import { unused } from './findings/unused.js';
import { isIgnored } from './ignored.js';
import type { Measurement } from './measurement.js';
import { totalSize, worstFirst } from './ranking.js';
import type { Finding, FindingRule } from './result.js';

/** A finding as the engine has it. `publish` makes of it what users see. */
export interface Found extends PlacedRemark {
  readonly rule: FindingRule;
}

/** Findings that rank alike are listed in this order. */
export const FINDING_CHECKS: readonly FindingCheck[] = [
  sparkFails,
  uncoveredReader,
  inconsistentRows,
  filterAppliedTwice,
  materializedNotShared,
  recomputed,
  writtenTwice,
  repeatedCall,
  nestedLoopJoin,
  largeBroadcast,
  singlePartition,
  optionIgnored,
  unused,
  needsNewerSpark,
];

function aboutCtes(scene: Scene): Found[] {
  const uses = groupBy(scene.ctes, placeOf);
  return scene.ctes.flatMap((cte) =>
    FINDING_CHECKS.flatMap((rule) => {
      const said = 'check' in rule && rule.check(cte, scene, uses.get(placeOf(cte)) ?? []);
      return said
        ? { rule: rule.name, cte, span: cte.span, ...(typeof said === 'string' ? { message: said } : said) }
        : [];
    }),
  );
}

/** Each copy of a CTE or view has its own operators, which make one finding between them. */
function aboutPlaces(scene: Scene): Found[] {
  return FINDING_CHECKS.flatMap((rule) => {
    const remarks = 'find' in rule ? rule.find(scene) : [];
    return Array.from(groupBy(remarks, ({ span }) => spanKey(focusOf(span))).values(), (copies) => ({
      rule: rule.name,
      ...at(copies, 0),
      size: totalSize(copies.flatMap(({ size }) => size ?? [])),
      operators: copies.flatMap(({ operators = [] }) => operators),
    }));
  });
}

type Surroundings = Pick<Context, 'spark' | 'settings'> & { readonly statement: Span };

/** Leaves out the findings that a comment accepts. */
const finder =
  (find: (scene: Scene) => Found[]) =>
  (
    ctes: readonly CteDeclaration[],
    analyzed: LogicalPlan,
    measurement: Measurement,
    { spark, settings, statement }: Surroundings,
  ): Found[] => {
    const [evaluations, bodies] = [evaluationsOf(measurement.runs), new Set(ctes.flatMap((cte) => cte.bodies))];
    return find({ spark, settings, statement, ctes, analyzed, measurement, evaluations, bodies }).filter(
      ({ rule, span, places = [] }) => !isIgnored(rule, statement, span, ...places),
    );
  };

export const findingsOf = finder((scene) => [...aboutCtes(scene), ...aboutPlaces(scene)]);
export const findingsOnCtes = finder(aboutCtes);

/** The findings of the statement in `source`, worst first. */
export function publish(findings: readonly Found[], source: Source): Finding[] {
  return findings
    .map(({ rule, cte, span, size, message, remedy, places }) => ({
      rule,
      ...(cte && (cte.view ? { view: cte.name } : { cte: cte.name })),
      ...placeIn({ span }, source),
      ...size,
      message,
      ...(remedy && { remedy }),
      ...(places && { places: places.map((span) => placeIn({ span }, source)) }),
    }))
    .sort(worstFirst);
}

/** Equal for the declarations that stem from one place in the text. */
export function placeOf({ span }: CteDeclaration): string {
  return spanKey(span);
}
