import type { CteDeclaration } from '../../cte/decision.js';
import type { Printer } from '../../ir/function-def.js';
import { at, groupBy } from '../../support/collections.js';
import { focusOf, positionOf, type Span, spanKey } from '../../support/source.js';
import type { Run } from '../executed.js';
import type { Found } from '../findings.js';
import type { Measurement } from '../measurement.js';
import { encloses } from '../twins.js';
import type { Drawing, DrawnDefinition, DrawnFinding } from './drawing.js';
import { lastPhaseOf } from './last-phase.js';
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

/** Those that it names, or else those of its CTE that repeat, or else those that are written where it is. */
function runsAbout({ cte, span, places, operators = [] }: Found, { runs, countsOf }: Measurement): Run[] {
  if (operators.length > 0) return runs.filter(({ operator }) => operators.includes(operator));
  if (cte) return countsOf(cte.id).sites.flatMap((site) => (site.runs.length > 1 ? site.runs : []));
  const isThere = (other: Span): boolean => places?.some((place) => encloses(place, other)) ?? other === span;
  return runs.filter(({ operator }) => 'span' in operator && operator.span && isThere(operator.span));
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
    places: (found.places ?? [found.cte ? found.span : focusOf(found.span)]).map((span) => quotations.quote(span)),
    operators: runsAbout(found, measurement).map((run) => measurement.runs.indexOf(lastPhaseOf(run))),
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
