// The statements of one version of a file, with what planning says of each.
import type { Analysis, StoredColumn } from '../analyzer/analyze.js';
import { isOpenToGuesses } from '../catalog/guessed.js';
import type { CteDeclaration } from '../cte/decision.js';
import { viewUseOf } from '../cte/views.js';
import { planKey } from '../ir/canonical.js';
import type { LogicalPlan } from '../ir/plan.js';
import { forEachWithSubqueries } from '../ir/subqueries.js';
import type { Workspace } from '../project/workspace.js';
import type { CteResult, Result } from '../report/result.js';
import { twinsIn } from '../report/twins.js';
import type { Execution } from '../session/execution.js';
import { queryOf } from '../session/run-statement.js';
import { explaining, type Outcome, running, type Treatment } from '../session/treatments.js';
import { unitsOf } from '../session/units.js';
import { distinctBy, groupBy, zip } from '../support/collections.js';
import type { Profile } from '../support/releases/profile.js';
import { type Span, spanKey } from '../support/source.js';
import type { CteClause, Query } from '../syntax/query.js';
import type { Statement } from '../syntax/statement.js';
import { visitQuery } from '../syntax/walk.js';
import type { Draft } from './draft.js';

/** A CTE that is written in the statement itself. */
export interface OwnCte {
  readonly clause: CteClause;
  readonly isRecursive: boolean;
  readonly result: CteResult;
}

/** What is planned of a draft, or of a file that reads it. */
export type Target = Omit<Draft, 'file' | 'with'>;

export interface PlannedStatement {
  readonly span: Span;
  readonly statement: Statement;
  readonly query: Query;
  readonly spark: Profile;
  readonly columns: readonly StoredColumn[];
  readonly outcome: Outcome;
  /** In the order of the text. */
  readonly ctes: readonly OwnCte[];
  /** As analyzed, with all its CTEs, those of views too. */
  readonly plan: LogicalPlan;
  readonly declarations: readonly CteDeclaration[];
  /** It reads a table whose columns or types are guessed. */
  readonly isGuessed: boolean;
  /** It is a MERGE, UPDATE or DELETE, and nothing says what format its target has. */
  readonly changesGuessedTable: boolean;
  readonly target: Target;
  /** Equal for statements that the optimizer makes the same. */
  optimizedKey(): number;
}

export interface Version {
  /** Of all its statements. */
  readonly spans: readonly Span[];
  /** By their index in `spans`. One that has no query, or fails, is not here. */
  readonly planned: ReadonlyMap<number, PlannedStatement>;
  readonly failures: readonly Result[];
}

/** Indexes of statements; `last` counts too. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

function clausesIn(query: Query): Map<string, CteClause> {
  const clauses = new Map<string, CteClause>();
  visitQuery(query, {
    query(inner) {
      if (inner.kind === 'WithQuery') for (const clause of inner.ctes) clauses.set(spanKey(clause.span), clause);
    },
  });
  return clauses;
}

function ownCtes(query: Query, declarations: readonly CteDeclaration[], results: readonly CteResult[]): OwnCte[] {
  const clauses = clausesIn(query);
  const own = zip(declarations, results).flatMap(([{ span, recursive }, result]) => {
    const clause = clauses.get(spanKey(span));
    return clause ? { clause, isRecursive: recursive, result } : [];
  });
  return distinctBy(own, ({ clause }) => clause).sort((a, b) => a.clause.span.start - b.clause.span.start);
}

function readsGuesses(plan: LogicalPlan): boolean {
  let found = false;
  forEachWithSubqueries(plan, (node) => {
    found ||= node.kind === 'Relation' && isOpenToGuesses(node.table);
  });
  return found;
}

function changesGuessedTable(query: Query, execution: Execution): boolean {
  if (query.kind === 'WithQuery') return changesGuessedTable(query.child, execution);
  if (query.kind !== 'Merge' && query.kind !== 'Update' && query.kind !== 'Delete') return false;
  const target = execution.catalog.relation(query.table.name);
  return target?.kind !== 'table' || target.table.inferred === true;
}

/** Most statements have nothing to share, which their analysis tells at a fraction of the cost of a plan. */
function mayRepeatWork({ plan, ctes }: Analysis): boolean {
  const views: number[] = [];
  forEachWithSubqueries(plan, (node) => {
    const use = viewUseOf(node);
    if (use) views.push(use.id);
  });
  return ctes.length > 0 || new Set(views).size < views.length || twinsIn(plan, ctes).length > 0;
}

/** A statement as it is written. */
type Written = Pick<PlannedStatement, 'span' | 'statement' | 'query' | 'columns'> & { readonly index: number };

/** `run` is the query that was planned, which is the written one or else reads it. */
function described(
  written: Written,
  run: Query,
  outcome: Outcome,
  execution: Execution,
  target: Target,
): PlannedStatement {
  const { plan, ctes: declarations } = execution.analyze(run);
  return {
    ...written,
    spark: execution.context.spark,
    outcome,
    ctes: ownCtes(written.query, declarations, outcome.ctes ?? []),
    plan,
    declarations,
    isGuessed: execution.infers && readsGuesses(plan),
    changesGuessedTable: changesGuessedTable(run, execution),
    target,
    optimizedKey: () => planKey(execution.plan(plan).optimized),
  };
}

/** Plans the statements in `range`, or with none, those that may repeat work. The others are run for what they define. */
export async function readVersion(workspace: Workspace, target: Target, range?: Range): Promise<Version> {
  const { input, edits } = target;
  const { first = 0, last = Infinity } = range ?? {};
  const steps = await workspace.stepsOf(input, edits);
  const units = unitsOf(steps).filter((unit) => unit.kind === 'statement');
  const bySource = groupBy(units.entries(), ([, { span }]) => span.source);
  const planned = new Map<number, PlannedStatement>();
  const explain = explaining({ tree: false });
  let reached = -1;
  // dbt puts an incremental model into a view, and the plan that counts is that of the write which follows.
  let staged: Written | undefined;

  const treat: Treatment = (statement, execution) => {
    const { source, start } = statement.span;
    const [index, unit] = bySource.get(source)?.find(([, { span }]) => start < span.end) ?? [];
    const query = queryOf(statement);
    if (index === undefined || !unit || !query || index < first) return running(statement, execution);
    const own = (): Written => ({
      index,
      span: unit.span,
      statement,
      query,
      columns: execution.analyze(query).columns,
    });
    if (unit.quiet) {
      if (statement.kind === 'CreateView') staged = own();
      return running(statement, execution);
    }
    reached = index;
    if (!range && !staged && !mayRepeatWork(execution.analyze(query))) return running(statement, execution);
    const outcome = explain(statement, execution);
    if (!outcome || outcome.error) return outcome;
    const written = staged ?? own();
    staged = undefined;
    planned.set(written.index, described(written, query, outcome, execution, target));
    return outcome;
  };

  const failures: Result[] = [];
  const aloud = steps.map((step) => (step.kind === 'sql' ? { ...step, quiet: false } : step));
  for (const result of workspace.treat(input, aloud, treat, edits)) {
    if (result.error) failures.push(result);
    if (reached >= last) break;
  }
  return { spans: units.map(({ span }) => span), planned, failures };
}
