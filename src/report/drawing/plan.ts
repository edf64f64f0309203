import { logicalNodeText } from '../../explain/logical-text.js';
import { operatorText } from '../../explain/operator-text.js';
import type { Printer } from '../../ir/function-def.js';
import { cachedPlanOf } from '../../physical/cached-plan.js';
import { isPhysical } from '../../physical/operator.js';
import { distinctBy, groupBy, partition } from '../../support/collections.js';
import { focusOf, type Span } from '../../support/source.js';
import { typeText } from '../../types/type-text.js';
import { type AnyPlan, childrenOf, columnsOf, type Run, subqueryRootsOf, tableName, tableOf } from '../executed.js';
import type { Measurement } from '../measurement.js';
import { Copies } from './copies.js';
import type { DrawnOperator, DrawnPlan } from './drawing.js';
import { lastPhaseOf } from './last-phase.js';
import type { Quotations } from './quotations.js';

function ownColumns(operator: AnyPlan): string[] | undefined {
  const [columns, [input]] = [columnsOf(operator), childrenOf(operator)];
  const given = input && columnsOf(input);
  if (given?.length === columns.length && columns.every(({ id }, index) => id === given[index]?.id)) return undefined;
  return columns.map(({ name, type }) => `${name}: ${typeText(type)}`);
}

/** Where the SQL has each run that stems from it. */
function writtenAt(runs: readonly Run[]): Map<Run, Span> {
  return new Map(
    runs.flatMap((run) => {
      const span = 'span' in run.operator ? run.operator.span : undefined;
      return span ? [run, lastPhaseOf(run)].map((phase) => [phase, span] as const) : [];
    }),
  );
}

/** A site of a CTE is also one of each CTE around it, where it may have fewer runs. The most count. */
function repeatsOf({ runs, countsOf }: Measurement, ctes: Iterable<number>): number[][] {
  const indexes = new Map(runs.map((run, index) => [run, index]));
  const sites = Array.from(ctes, (id) => countsOf(id).sites).flat();
  const repeats = sites
    .filter((site) => site.runs.length > 1)
    .map((site) => site.runs.flatMap((run) => indexes.get(lastPhaseOf(run)) ?? []))
    .sort((a, b) => b.length - a.length);
  const taken = new Set<number>();
  return distinctBy(repeats, String).filter((operators) => {
    const isNew = operators.some((operator) => !taken.has(operator));
    for (const operator of operators) taken.add(operator);
    return isNew;
  });
}

/** Each operator has the index of its run. */
export function drawPlan(
  measurement: Measurement,
  definitions: ReadonlyMap<number, number>,
  quotations: Quotations,
  printer: Printer,
): DrawnPlan {
  const { runs } = measurement;
  const copies = new Copies(definitions, quotations);
  const copyOf = copies.ofRuns(runs);
  const below = groupBy(runs.entries(), ([, run]) => run.parent);
  const indexes = new Map(runs.map(({ operator }, index): [AnyPlan, number] => [operator, index]).reverse());
  const spans = writtenAt(runs);
  const drawn = (run: Run): DrawnOperator => {
    const { operator } = run;
    const roots = subqueryRootsOf(operator);
    const [subqueries, inputs] = partition(below.get(run) ?? [], ([, other]) => roots.includes(other.operator));
    const table = tableOf(operator);
    const span = spans.get(run);
    // Only the first read of a cached table has a run of its plan below it.
    const cached = operator.kind === 'InMemoryTableScanExec' ? indexes.get(cachedPlanOf(operator.relation)) : undefined;
    return {
      text: isPhysical(operator) ? operatorText(operator, printer) : logicalNodeText(operator, printer),
      columns: ownColumns(operator),
      table: table && tableName(table),
      bytes: table?.sizeInBytes === undefined ? undefined : Number(table.sizeInBytes),
      stage: 'stage' in operator ? operator.stage : undefined,
      forBloomFilter: run.forBloomFilter || undefined,
      inputs: cached === undefined ? inputs.map(([index]) => index) : [cached],
      subqueries: subqueries.map(([index]) => index),
      reuses: 'target' in operator ? indexes.get(operator.target) : undefined,
      copy: copyOf.get(run),
      written: span && quotations.quote(focusOf(span)),
    };
  };
  return { operators: runs.map(drawn), copies: copies.list, repeats: repeatsOf(measurement, definitions.keys()) };
}
