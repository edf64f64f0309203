// The top of the recursion: sends each kind of clause to the file that resolves it.

import { newAttribute } from '../ir/build.js';
import type { LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import { checkLimit } from '../parser/limits.js';
import { atSpan } from '../support/errors.js';
import type { Condition, DistributeBy, Hinted, OrderBy, Query } from '../syntax/query.js';
import { checkFilterCondition } from './checks/clauses.js';
import { checkSingleSource } from './checks/file-sources.js';
import { isHost, withDefinitions } from './ctes/placement.js';
import { resolveWith } from './ctes/with.js';
import type { Environment, Resolved } from './environment.js';
import { withMissingColumns } from './expose.js';
import { resolveExpression } from './expressions/resolve.js';
import { scopeOver } from './expressions/scope.js';
import { filterWithSqlCalls } from './expressions/sql-function.js';
import { resolveIcebergMerge } from './iceberg/merge.js';
import { changesRowsItself } from './iceberg/target.js';
import { resolveIcebergUpdateOrDelete } from './iceberg/update.js';
import { metadataOf } from './metadata-column.js';
import { renameColumns } from './relations/aliases.js';
import { applyHint, noteIgnoredHints, placeHints } from './relations/hints.js';
import { resolveJoin } from './relations/joins.js';
import { applyRowCount } from './relations/limits.js';
import { applyPivot } from './relations/pivot.js';
import { combine, distinct } from './relations/set-operations.js';
import { applyLateralView, resolveTableFunction } from './relations/table-functions.js';
import { resolveTableName } from './relations/tables.js';
import { applyUnpivot } from './relations/unpivot.js';
import { resolveValues } from './relations/values.js';
import { applyOrder, keyScope, repartitionBy } from './select/order.js';
import { resolveSetColumn } from './select/pipe.js';
import { asSelection, resolveSelection } from './select/selection.js';
import { resolveInsert } from './writes/insert.js';
import { resolveMerge } from './writes/merge.js';
import { resolveUpdateOrDelete } from './writes/update.js';

function withMetadata(plan: LogicalPlan): Resolved {
  const columns = metadataOf(plan);
  return { plan, hidden: columns.length > 0 ? columns : undefined };
}

function applyWhere({ condition: written }: Condition, input: Resolved, env: Environment): LogicalPlan {
  const refusesStars = !env.context.spark.parses('`*` in WHERE');
  const condition = resolveExpression(written, { ...scopeOver(input, env), refusesStars });
  checkFilterCondition(condition, 'WHERE', written.span);
  checkSingleSource(condition, input.plan, written.span);
  return withMissingColumns(input.plan, [condition], (child) => filterWithSqlCalls(condition, child, env));
}

function applyDistributeBy(clause: DistributeBy, input: Resolved, env: Environment): LogicalPlan {
  const { keys, span } = clause;
  const scope = keyScope(clause, input, env);
  return repartitionBy(
    keys.map((key) => resolveExpression(key, scope)),
    undefined,
    input.plan,
    span,
    env,
  );
}

function resolveOrderBy(order: OrderBy, env: Environment): Resolved {
  const child = placeHints(order.child, env);
  const selection = order.pipe ? undefined : asSelection(child);
  const resolved = selection
    ? resolveSelection({ ...selection, order }, env)
    : applyOrder(order, env.resolveQuery(child, env), env);
  return noteIgnoredHints(order.child, resolved, env);
}

function resolveHinted(query: Hinted, env: Environment): Resolved {
  const placed = placeHints(query, env);
  const resolved =
    placed.kind === 'Hinted'
      ? applyHint(placed, env.resolveQuery(placed.child, env), env)
      : env.resolveQuery(placed, env);
  return noteIgnoredHints(query, resolved, env);
}

function resolveClause(query: Query, env: Environment): Resolved {
  const resolve = (child: Query): Resolved => env.resolveQuery(child, env);
  /** For clauses that leave hidden columns within reach. */
  const over = (child: Query, apply: (input: Resolved) => LogicalPlan): Resolved => {
    const input = resolve(child);
    return { plan: apply(input), hidden: input.hidden };
  };
  const { span } = query;
  switch (query.kind) {
    case 'TableName':
      return withMetadata(resolveTableName(query, env));
    case 'NoTable':
      return { plan: { kind: 'OneRowRelation', span } };
    case 'Values':
      return { plan: resolveValues(query, env) };
    case 'TableFunction':
      return { plan: resolveTableFunction(query, env) };
    case 'AliasedQuery': {
      const child = renameColumns(resolve(query.child).plan, query.columns, span, env);
      const isQuery = query.child.kind !== 'TableName' && query.child.kind !== 'TableFunction';
      return withMetadata({ kind: 'SubqueryAlias', name: [query.name], child, ...(isQuery && { span }) });
    }
    case 'Select':
    case 'GroupBy':
      return resolveSelection({ select: query }, env);
    case 'Having':
    case 'Qualify':
    case 'Where': {
      const selection = asSelection(query);
      return selection ? resolveSelection(selection, env) : over(query.child, (input) => applyWhere(query, input, env));
    }
    case 'SetColumn':
      return resolveSetColumn(query, env);
    case 'SelectDistinct':
      return over(query.child, ({ plan }) => distinct(plan, span));
    case 'JoinQuery':
      return resolveJoin(query, env);
    case 'LateralView':
      return over(query.child, (input) => applyLateralView(query, input, env));
    case 'Pivot':
      return { plan: applyPivot(query, resolve(query.child), env) };
    case 'Unpivot':
      return { plan: applyUnpivot(query, resolve(query.child), env) };
    case 'Transform': {
      const { script, columns, span } = query;
      const output = columns.map(({ name, type }) => newAttribute(name, type, true, env.context));
      return { plan: { kind: 'ScriptTransformation', script, output, child: resolve(query.child).plan, span } };
    }
    case 'TableSample': {
      const { fraction, seed = env.context.nextSeed() } = query;
      return over(query.child, ({ plan }) => ({ kind: 'Sample', fraction, seed, child: plan }));
    }
    case 'SetOperation':
      return { plan: combine(query, resolve(query.left).plan, resolve(query.right).plan, env) };
    case 'OrderBy':
      return resolveOrderBy(query, env);
    case 'DistributeBy':
      return over(query.child, (input) => applyDistributeBy(query, input, env));
    case 'Limit':
    case 'Skip':
      return over(query.child, (input) => applyRowCount(query, input, env));
    case 'LimitAll':
      return env.resolveQuery(query.child, { ...env, unlimited: true });
    case 'Hinted':
      return resolveHinted(query, env);
    case 'WithQuery':
      return resolveWith(query, env);
    case 'Insert':
      return { plan: resolveInsert(query, env) };
    case 'MultiInsert':
      return { plan: { kind: 'Union', children: query.inserts.map((insert) => resolve(insert).plan) } };
    case 'InsertDirectory':
      env.context.assume('Spark prints no operators for INSERT OVERWRITE DIRECTORY; this is the plan of its query.');
      return resolve(query.child);
    case 'Merge':
      return { plan: changesRowsItself(query, env) ? resolveIcebergMerge(query, env) : resolveMerge(query, env) };
    case 'Update':
    case 'Delete':
      return {
        plan: changesRowsItself(query, env)
          ? resolveIcebergUpdateOrDelete(query, env)
          : resolveUpdateOrDelete(query, env),
      };
  }
}

export function resolveQuery(query: Query, env: Environment): Resolved {
  const resolved = atSpan(query.span, () => resolveClause(query, env));
  checkLimit('columns', outputOf(resolved.plan).length, () => query.span);
  return isHost(query, env) ? { ...resolved, plan: withDefinitions(resolved.plan, env.root) } : resolved;
}
