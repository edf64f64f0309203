// Plans a statement for its measure alone, with no text and no report.
import type { CteDeclaration } from '../cte/decision.js';
import { declaredViews } from '../cte/views.js';
import { isRevisable } from '../infer/blame.js';
import { type Measurement, measure } from '../report/measurement.js';
import { SqlError } from '../support/errors.js';
import type { Settings } from '../support/settings/setting.js';
import type { Span } from '../support/source.js';
import type { Query } from '../syntax/query.js';
import type { Execution } from './execution.js';
import { replan } from './explain-query.js';
import { queryOf, runStatement } from './run-statement.js';
import type { Treatment } from './treatments.js';

export interface MeasuredQuery {
  readonly statement: Span;
  readonly measurement: Measurement;
  /** Its CTEs and views. */
  readonly declared: readonly CteDeclaration[];
  readonly settings: Settings;
}

function measureQuery(query: Query, statement: Span, execution: Execution): MeasuredQuery {
  const { plan, ctes, substitution } = execution.analyze(query);
  try {
    const measurement = measure(replan(plan, execution));
    const declared = [...ctes, ...declaredViews(plan, measurement.decisions, substitution)];
    return { statement, measurement, declared, settings: execution.context.settings };
  } catch (error) {
    const again = error instanceof SqlError && isRevisable(error) ? execution.guessedAgain(query) : undefined;
    if (!again) throw error;
    return measureQuery(query, statement, again);
  }
}

/** Adds each query to `measured`. Only a failure has a result. */
export function measuring(measured: MeasuredQuery[]): Treatment {
  return (statement, execution) => {
    const query = queryOf(statement);
    const own = query && measureQuery(query, statement.span, execution);
    runStatement(statement, execution);
    if (own) measured.push(own);
    return undefined;
  };
}
