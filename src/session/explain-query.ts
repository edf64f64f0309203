import type { CteDecision } from '../cte/decision.js';
import type { SparkFailure } from '../cte/spark-failure.js';
import { declaredViews } from '../cte/views.js';
import { formattedText } from '../explain/formatted-text.js';
import { logicalText } from '../explain/logical-plan-text.js';
import { parsedText } from '../explain/parsed-text.js';
import { physicalLines, physicalText } from '../explain/physical-text.js';
import { linesText } from '../explain/tree-text.js';
import { isRevisable } from '../infer/blame.js';
import { type TextOptions, textOptionsOf } from '../ir/expression-text.js';
import type { LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import { describeDecision } from '../report/decisions.js';
import type { Planned } from '../report/measurement.js';
import { buildReport } from '../report/report.js';
import type { Report, Result, TraceStep } from '../report/result.js';
import { SqlError } from '../support/errors.js';
import { CODEGEN_FACTORY_MODE } from '../support/settings/physical.js';
import type { Query } from '../syntax/query.js';
import type { Statement } from '../syntax/statement.js';
import { typeText } from '../types/type-text.js';
import { unmodelledSettings } from './config.js';
import type { ExplainMode, ExplainOptions } from './environment.js';
import type { Execution, Observers, Plans } from './execution.js';
import { errorResult } from './failure.js';

const PHYSICAL = '== Physical Plan ==\n';

function explainText(
  mode: ExplainMode,
  query: Query,
  analyzed: LogicalPlan,
  plans: Plans,
  options: TextOptions,
): string {
  if (mode === 'formatted') return PHYSICAL + formattedText(plans.shownPlan, options);
  const physical = PHYSICAL + physicalText(plans.shownPlan, { ...options, verbose: mode !== 'simple' });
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

/** Gathers what the optimizer says of CTEs as it runs. */
class CteLog {
  readonly decisions = new Map<number, CteDecision>();
  readonly sparkFailures = new Map<number, SparkFailure>();

  readonly observers: Observers = {
    onDecisions: (found) => {
      for (const decision of found) if (!this.decisions.has(decision.id)) this.decisions.set(decision.id, decision);
    },
    onSparkFailure: (cte, failure) => this.sparkFailures.set(cte, failure),
  };
}

export function replan(analyzed: LogicalPlan, execution: Execution): Planned {
  const { decisions, sparkFailures, observers } = new CteLog();
  // Codegen stages bear on no count, and this plan is never printed.
  const settings = execution.context.settings.with(CODEGEN_FACTORY_MODE.key, 'NO_CODEGEN');
  const { staticPlan } = execution.plan(analyzed, observers, { ...execution.context, settings, assume: () => {} });
  return { decisions, sparkFailures, staticPlan };
}

/** Plans a query that analyzes, and reports on it. Decisions about CTEs outlive a failure to plan. */
export function explainQuery(
  query: Query,
  statement: Statement,
  execution: Execution,
  options: ExplainOptions,
): Omit<Result, 'version' | 'file'> {
  const [{ context }, { span }] = [execution, statement];
  const { mode = 'simple', stable = false } = options;
  const text: TextOptions = { ...textOptionsOf(context, !stable), escape: stable || options.escape === true };
  const { plan: analyzed, ctes, substitution } = execution.analyze(query);
  const trace: TraceStep[] = [];
  const { decisions, sparkFailures, observers } = new CteLog();
  const closing = (): Pick<Result, 'trace' | 'assumptions'> => ({
    ...(options.trace && { trace }),
    assumptions: [
      ...context.spark.assumptions,
      ...execution.assumptions,
      ...execution.environment.placeholders.openSettingNotes(),
      ...unmodelledSettings(context.settings),
    ].map((message) => ({ message })),
  });
  try {
    const plans = execution.plan(analyzed, { ...observers, ...(options.trace && tracing(trace, text)) });
    const lines = mode === 'simple' ? physicalLines(plans.shownPlan, text) : undefined;
    const explain = lines ? PHYSICAL + linesText(lines) : explainText(mode, query, analyzed, plans, text);
    const whatIfs = options.whatIf === false ? undefined : (other: LogicalPlan): Planned => replan(other, execution);
    const input = {
      ...plans,
      statement,
      query,
      ctes,
      views: declaredViews(analyzed, decisions, substitution),
      analyzed,
      decisions,
      sparkFailures,
      context,
      text,
      lines,
      replan: whatIfs,
      withTree: options.tree !== false,
      withWorkload: options.workload === true,
      withDrawing: options.drawing === true,
    };
    const report: Report = options.report === false ? {} : buildReport(input);
    return {
      explain,
      ...report,
      ...closing(),
    };
  } catch (error) {
    const again = error instanceof SqlError && isRevisable(error) ? execution.guessedAgain(query) : undefined;
    if (again) return explainQuery(query, statement, again, options);
    const decided = decisions.size > 0 &&
      ctes.length > 0 && {
        ctes: ctes.map((cte) => describeDecision(cte, decisions.get(cte.id), span.source)),
      };
    return { error: errorResult(error, span), ...decided, ...closing() };
  }
}
