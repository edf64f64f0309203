// A file's steps, cut into single statements.
import { splitStatements } from '../parser/parse.js';
import { splitCell } from '../parser/split.js';
import type { StatementSpan } from '../parser/statement-span.js';
import type { Span } from '../support/source.js';
import type { FrameStep, RunStep, SettingStep, Step, WidgetStep } from '../syntax/script.js';
import type { Statement } from '../syntax/statement.js';
import type { Execution } from './execution.js';

export interface SqlUnit {
  readonly kind: 'statement';
  readonly span: StatementSpan;
  /** The program registers the result as this view. */
  readonly frame?: FrameStep;
  readonly quiet?: boolean | undefined;
}

/** A `frame` here is one whose query is not known. */
export type Unit = SqlUnit | FrameStep | RunStep | SettingStep | WidgetStep;
export type Runnable = SqlUnit | SettingStep | WidgetStep;

function statementsIn(span: Span): StatementSpan[] {
  const { source, start, end } = span;
  // A whole text may be that of a notebook export, which a caller of the library has not cut into cells.
  return start === 0 && end === source.text.length ? splitStatements(source) : splitCell(span);
}

export function unitsOf(steps: readonly Step[]): Unit[] {
  return steps.flatMap((step): Unit[] => {
    if (step.kind === 'unread') return [];
    if (step.kind === 'sql')
      return statementsIn(step.span).map((span) => ({ kind: 'statement', span, quiet: step.quiet }));
    const span = step.kind === 'frame' && step.query && statementsIn(step.query)[0];
    return span ? [{ kind: 'statement', span, frame: step }] : [step];
  });
}

export function statementOf(unit: Runnable, execution: Execution): Statement {
  const { span } = unit;
  if (unit.kind === 'setting') return { kind: 'SetConfig', key: unit.key, value: unit.value, span };
  if (unit.kind === 'widget') return { kind: 'CreateWidget', name: unit.name, defaultValue: unit.value, span };
  const statement = execution.parse(span);
  if (!unit.frame || statement.kind !== 'QueryStatement') return statement;
  const { name, global } = unit.frame;
  const view = { name: [name], columns: [], query: statement.query, replace: true, ifNotExists: false, span };
  return { kind: 'CreateView', scope: global ? 'global' : 'temporary', ...view };
}
