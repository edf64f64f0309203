// The statements of one version of a file, with what planning says of each.
import type { StoredColumn } from '../analyzer/analyze.js';
import type { Input } from '../project/inputs.js';
import type { Workspace } from '../project/workspace.js';
import type { CteResult, Result } from '../report/result.js';
import { queryOf } from '../session/run-statement.js';
import { explaining, type Outcome, running, type Treatment } from '../session/treatments.js';
import { unitsOf } from '../session/units.js';
import { groupBy, zip } from '../support/collections.js';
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
  /** The CTEs that it has from views and functions. */
  readonly foreignCtes: readonly CteResult[];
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
    const { ctes: declarations, columns } = execution.analyze(query);
    const clauses = clausesIn(query);
    const [ctes, foreignCtes]: [Map<CteClause, OwnCte>, CteResult[]] = [new Map(), []];
    for (const [declaration, result] of zip(declarations, outcome.ctes ?? [])) {
      const clause = clauses.get(spanKey(declaration.span));
      if (!clause) foreignCtes.push(result);
      else if (!ctes.has(clause)) ctes.set(clause, { clause, isRecursive: declaration.recursive, result });
    }
    const own = [...ctes.values()].sort((a, b) => a.clause.span.start - b.clause.span.start);
    const { spark } = execution.context;
    planned.set(index, { span, statement, query, spark, columns, outcome, ctes: own, foreignCtes });
    return outcome;
  };

  const failures: Result[] = [];
  for (const result of workspace.treat(input, steps, treat)) {
    if (result.error) failures.push(result);
    if (reached >= last) break;
  }
  return { spans, planned, failures };
}
