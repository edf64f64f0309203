import type { CatalogRelation } from '../catalog/entries.js';
import { placeAt, placeText } from '../report/place.js';
import type { ErrorResult, Result } from '../report/result.js';
import { type Span, spanText } from '../support/source.js';
import type { Step } from '../syntax/script.js';
import type { Statement } from '../syntax/statement.js';
import { hasPlan, withCure } from './cure.js';
import { borrowing, type Loans } from './definitions/borrowing.js';
import { Declarer, noteFrame } from './definitions/declare.js';
import { type Head, headOf } from './definitions/head.js';
import { History } from './definitions/history.js';
import type { SessionEnvironment } from './environment.js';
import { Execution } from './execution.js';
import { errorResult } from './failure.js';
import { missingVariables, namingAll } from './missing-variables.js';
import { runStatement } from './run-statement.js';
import { type Outcome, running, type Treatment } from './treatments.js';
import { type Runnable, statementOf, unitsOf } from './units.js';

/** The first words of statements that may change what any later one means. */
const CHANGES_SESSION = /^(set|reset|use|declare|cache|uncache)\b/i;

/** The result, with an error under the name that the release gives it. A listener that fails turns the result into its failure. */
function announced(outcome: Outcome, span: Span, { parts }: SessionEnvironment): Result {
  const { error } = outcome;
  const renamed = error && { error: { ...error, condition: parts.conf.settings.spark.condition(error.condition) } };
  const result = { version: 1 as const, ...placeAt(span), ...outcome, ...renamed };
  try {
    parts.listeners.notify(result);
    return result;
  } catch (thrown) {
    return { ...result, error: errorResult(thrown, span) };
  }
}

/** Whether a CREATE may take the place of a relation without saying OR REPLACE. */
export type Supersedes = (relation: CatalogRelation) => boolean;

function superseding(statement: Statement, { catalog }: Execution, supersedes: Supersedes): Statement {
  if ((statement.kind !== 'CreateTable' && statement.kind !== 'CreateView') || statement.ifNotExists) return statement;
  const earlier = catalog.relation(statement.name);
  return earlier && supersedes(earlier) ? { ...statement, replace: true } : statement;
}

/** Runs the statements of a schema, and yields their failures. */
export function* loadScript(
  steps: readonly Step[],
  environment: SessionEnvironment,
  supersedes: Supersedes = () => false,
): Generator<Result> {
  for (const unit of unitsOf(steps)) {
    if (unit.kind !== 'statement') continue;
    try {
      const execution = new Execution(environment, true);
      runStatement(superseding(statementOf(unit, execution), execution, supersedes), execution);
    } catch (error) {
      yield announced({ error: errorResult(error, unit.span) }, unit.span, environment);
    }
  }
}

/** One file being explained. */
export class ScriptRun {
  private readonly history: History;
  /** The settings and the like that failed, and that later plans are made without. */
  private readonly omissions: string[] = [];
  private missing: readonly string[] | undefined;

  constructor(
    file: string,
    private readonly environment: SessionEnvironment,
    private readonly loans: Loans,
  ) {
    this.history = new History(file, false);
  }

  /**
   * Yields a result for each statement that has a plan or fails. A failed CREATE fails those that use it. With a
   * schema, a failed SET or USE ends the file, because any later plan could be wrong.
   */
  *results(steps: readonly Step[], treat: Treatment): Generator<Result> {
    const { history, environment } = this;
    const units = unitsOf(steps);
    const missing = (): readonly string[] => {
      this.missing ??= missingVariables(units, environment);
      return this.missing;
    };
    for (const [index, unit] of units.entries()) {
      if (unit.kind === 'run')
        new Declarer(history, environment, (step) => this.run(step, running)).declare(unit.steps ?? []);
      if (unit.kind === 'frame') noteFrame(unit, history, environment);
      if (unit.kind === 'run' || unit.kind === 'frame') continue;
      const { outcome: own, unsettles } = this.run(unit, unit.kind === 'statement' && unit.quiet ? running : treat);
      const outcome = own?.error && !environment.infers ? { ...own, error: namingAll(own.error, missing) } : own;
      if (unsettles && outcome?.error && unit.kind === 'statement' && !environment.infers) {
        const left = units.slice(index + 1).filter(({ kind }) => kind === 'statement').length;
        yield announced({ error: endingFile(outcome.error, left) }, unit.span, environment);
        return;
      }
      if (unsettles) this.omissions.push(`The plan is made without ${placeText(placeAt(unit.span))}, which failed.`);
      if (outcome) yield announced(outcome, unit.span, environment);
    }
  }

  private run(unit: Runnable, treat: Treatment): { outcome?: Outcome | undefined; unsettles?: boolean } {
    const { history, environment } = this;
    let head: Head | undefined;
    try {
      head = headOf(unit, environment);
      const name = head && history.nameOf(head, environment);
      const {
        value,
        borrowing: seen,
        misfit,
      } = borrowing(environment, history.now, this.loans, () => {
        const execution = new Execution(environment, false);
        const statement = this.forgiving(statementOf(unit, execution));
        return { statement, outcome: treat(statement, execution) };
      });
      const place = head?.verb === 'alter' ? [...seen.taken.values()][0]?.place : undefined;
      if (head && name && value.statement.kind !== 'Skipped')
        history.record(head, name, () => ({ kind: 'ran', place }));
      const notes = [...(misfit ? [misfit] : []), ...seen.assumptions, ...this.omissions];
      const { outcome } = value;
      const assumptions = [...notes.map((message) => ({ message })), ...(outcome?.assumptions ?? [])];
      const error = outcome?.error && { error: this.cured(outcome.error, unit) };
      return { outcome: outcome && { ...outcome, ...error, assumptions } };
    } catch (thrown) {
      const { span } = unit;
      const error = this.cured(errorResult(thrown, span), unit);
      if (!head)
        return { outcome: { error }, unsettles: unit.kind !== 'statement' || CHANGES_SESSION.test(spanText(span)) };
      const failed = { kind: 'failed', head, span, error } as const;
      if (head.verb !== 'drop') history.record(head, history.nameOf(head, environment), () => failed);
      return { outcome: { error } };
    }
  }

  private cured(error: ErrorResult, unit: Runnable): ErrorResult {
    const { history, environment, loans } = this;
    if (unit.kind !== 'statement') return error;
    const plans = (): boolean =>
      borrowing(environment, history.now, loans, () => hasPlan(unit.span, environment)).value;
    return withCure(error, environment.parts.conf, plans);
  }

  /** What is dropped may be another file's, or have failed, and so be missing from the session's catalog. */
  private forgiving(statement: Statement): Statement {
    if (statement.kind !== 'Drop' || statement.ifExists || !['table', 'view'].includes(statement.object))
      return statement;
    try {
      return { ...statement, ifExists: this.environment.parts.catalog.relation(statement.name) !== undefined };
    } catch {
      return { ...statement, ifExists: true };
    }
  }
}

function endingFile(error: ErrorResult, left: number): ErrorResult {
  const note = ` The ${left === 1 ? 'statement after this one was' : `${left} statements after this one were`} not run.`;
  return left > 0 ? { ...error, message: error.message + note } : error;
}
