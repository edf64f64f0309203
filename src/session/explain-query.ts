import type { CteDecision } from '../cte/decision.js';
import { formattedText } from '../explain/formatted-text.js';
import { logicalText } from '../explain/logical-text.js';
import { parsedText } from '../explain/parsed-text.js';
import { physicalText } from '../explain/physical-text.js';
import type { TextOptions } from '../ir/expression-text.js';
import type { LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import { describeDecisions } from '../report/decisions.js';
import type { Result, TraceStep } from '../report/result.js';
import { TIME_ZONE } from '../support/settings/general.js';
import type { Span } from '../support/source.js';
import type { Query } from '../syntax/query.js';
import { typeText } from '../types/type-text.js';
import { unmodelledSettings } from './config.js';
import type { ExplainMode, ExplainOptions } from './environment.js';
import type { Execution, Observers, Plans } from './execution.js';
import { errorResult } from './failure.js';

function explainText(
  mode: ExplainMode,
  query: Query,
  analyzed: LogicalPlan,
  plans: Plans,
  options: TextOptions,
): string {
  if (mode === 'formatted') return `== Physical Plan ==\n${formattedText(plans.shownPlan, options)}`;
  const physical = `== Physical Plan ==\n${physicalText(plans.shownPlan, { ...options, verbose: mode !== 'simple' })}`;
  if (mode === 'simple') return physical;
  const optimized = `== Optimized Logical Plan ==\n${logicalText(plans.optimized, { ...options, withStatistics: mode === 'cost' })}`;
  if (mode === 'cost') return `${optimized}\n${physical}`;
  const columns = outputOf(analyzed).map((column) => `${column.name}: ${typeText(column.type)}`);
  const schema = columns.length > 0 ? `${columns.join(', ')}\n` : '';
  const parsed = `== Parsed Logical Plan ==\n${parsedText(query)}`;
  return [parsed, `== Analyzed Logical Plan ==\n${schema}${logicalText(analyzed, options)}`, optimized, physical].join(
    '\n',
  );
}

function tracing(steps: TraceStep[], options: TextOptions): Observers {
  return {
    onLogicalRule: (rule, plan) => steps.push({ rule, plan: logicalText(plan, options) }),
    onPhysicalRule: (rule, plan) => steps.push({ rule, plan: physicalText(plan, options) }),
  };
}

/** Plans a query that analyzes, and reports on it. Decisions about CTEs outlive a failure to plan. */
export function explainQuery(
  query: Query,
  span: Span,
  execution: Execution,
  options: ExplainOptions,
): Omit<Result, 'version' | 'file'> {
  const { settings } = execution.context;
  const text: TextOptions = { timeZone: settings.get(TIME_ZONE), showIds: !options.stable };
  const analysis = execution.analyze(query);
  const trace: TraceStep[] = [];
  const decisions = new Map<number, CteDecision>();
  const onDecisions = (found: readonly CteDecision[]): void => {
    for (const decision of found) if (!decisions.has(decision.id)) decisions.set(decision.id, decision);
  };
  const closing = (): Pick<Result, 'trace' | 'assumptions'> => ({
    ...(options.trace && { trace }),
    assumptions: [...execution.assumptions, ...unmodelledSettings(settings)].map((message) => ({ message })),
  });
  try {
    const plans = execution.plan(analysis.plan, { onDecisions, ...(options.trace && tracing(trace, text)) });
    const explain = explainText(options.mode ?? 'simple', query, analysis.plan, plans, text);
    const report = options.report === false ? {} : { ctes: describeDecisions(analysis.ctes, decisions, span.source) };
    return { explain, ...report, ...closing() };
  } catch (error) {
    const ctes = decisions.size > 0 && { ctes: describeDecisions(analysis.ctes, decisions, span.source) };
    return { error: errorResult(error, span), ...ctes, ...closing() };
  }
}
