// The statements of one version of a file, with what planning says of each.
import type { StoredColumn } from '../analyzer/analyze.js';
import { isOpenToGuesses } from '../catalog/guessed.js';
import type { CteDeclaration } from '../cte/decision.js';
import { planKey } from '../ir/canonical.js';
import type { LogicalPlan } from '../ir/plan.js';
import { forEachWithSubqueries } from '../ir/subqueries.js';
import type { Input } from '../project/inputs.js';
import type { Workspace } from '../project/workspace.js';
import type { CteResult, Result } from '../report/result.js';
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

/** A CTE that is written in the statement itself. */
export interface OwnCte {
  readonly clause: CteClause;
  readonly isRecursive: boolean;
  readonly result: CteResult;
}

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

function factsOf(
  query: Query,
  outcome: Outcome,
  execution: Execution,
): Omit<PlannedStatement, 'span' | 'statement' | 'query' | 'outcome'> {
  const { plan, ctes: declarations, columns } = execution.analyze(query);
  return {
    spark: execution.context.spark,
    columns,
    ctes: ownCtes(query, declarations, outcome.ctes ?? []),
    plan,
    declarations,
    isGuessed: execution.infers && readsGuesses(plan),
    changesGuessedTable: changesGuessedTable(query, execution),
    optimizedKey: () => planKey(execution.plan(plan).optimized),
  };
}

/** Plans the statements in `range`. Those before it are only run, for what they define. */
export async function readVersion(workspace: Workspace, input: Input, range?: Range): Promise<Version> {
  const { first = 0, last = Infinity } = range ?? {};
  const steps = await workspace.stepsOf(input);
  const spans = unitsOf(steps).flatMap((unit) => (unit.kind === 'statement' ? [unit.span] : []));
  const bySource = groupBy(spans.entries(), ([, span]) => span.source);
  const planned = new Map<number, PlannedStatement>();
  const explain = explaining({ tree: false });
  let reached = -1;

  const treat: Treatment = (statement, execution) => {
    const { source, start } = statement.span;
    const [index, span] = bySource.get(source)?.find(([, { end }]) => start < end) ?? [];
    const query = queryOf(statement);
    if (index === undefined || !span || !query || index < first) return running(statement, execution);
    reached = index;
    const outcome = explain(statement, execution);
    if (!outcome || outcome.error) return outcome;
    planned.set(index, { span, statement, query, outcome, ...factsOf(query, outcome, execution) });
    return outcome;
  };

  const failures: Result[] = [];
  for (const result of workspace.treat(input, steps, treat)) {
    if (result.error) failures.push(result);
    if (reached >= last) break;
  }
  return { spans, planned, failures };
}
