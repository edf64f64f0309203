import type { CteDeclaration } from '../../cte/decision.js';
import type { Printer } from '../../ir/function-def.js';
import { at, groupBy } from '../../support/collections.js';
import { focusOf, positionOf, type Span, spanKey } from '../../support/source.js';
import type { Found } from '../findings.js';
import type { Measurement } from '../measurement.js';
import type { Drawing, DrawnDefinition, DrawnFinding } from './drawing.js';
import { drawPlan } from './plan.js';
import { Quotations } from './quotations.js';

export interface Subject {
  readonly statement: Span;
  /** CTEs and views. */
  readonly declarations: readonly CteDeclaration[];
  readonly measurement: Measurement;
  readonly findings: readonly Found[];
  readonly fixed: Measurement | undefined;
  readonly printer: Printer;
}

/** Those of a CTE that run more than once, or those written at the finding's place. */
function operatorsOf({ cte, span, operators = [] }: Found, { runs, countsOf }: Measurement): number[] {
  if (operators.length > 0) return runs.flatMap((run, index) => (operators.includes(run.operator) ? index : []));
  const repeated = new Set(cte && countsOf(cte.id).sites.flatMap((site) => (site.runs.length > 1 ? site.runs : [])));
  const isThere = (other: Span | undefined): boolean => !cte && other !== undefined && spanKey(other) === spanKey(span);
  return runs.flatMap((run, index) =>
    repeated.has(run) || ('span' in run.operator && isThere(run.operator.span)) ? index : [],
  );
}

export function draw({ statement, declarations, measurement, findings, fixed, printer }: Subject): Drawing {
  const quotations = new Quotations();
  const own = quotations.quote(statement);
  const alike = [...groupBy(declarations, ({ name, span }) => `${spanKey(span)} ${name}`).values()];
  const indexes = new Map(alike.flatMap((uses, index) => uses.map(({ id }) => [id, index] as const)));
  const definition = ({ name, span, view }: CteDeclaration): DrawnDefinition => ({
    name,
    kind: view?.kind ?? 'CTE',
    line: positionOf(span).line,
    extent: quotations.quote(span),
  });
  const finding = (found: Found): DrawnFinding => ({
    rule: found.rule,
    line: positionOf(found.span).line,
    definition: found.cte && indexes.get(found.cte.id),
    places: [quotations.quote(found.cte ? found.span : focusOf(found.span))],
    operators: operatorsOf(found, measurement),
  });
  const parts = {
    statement: own,
    definitions: alike.map((uses) => definition(at(uses, 0))),
    findings: findings.map(finding),
    plan: drawPlan(measurement, indexes, quotations, printer),
    fixed: fixed && drawPlan(fixed, indexes, quotations, printer),
  };
  return { ...parts, sources: quotations.sources() };
}
