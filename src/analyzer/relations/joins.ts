import { callFunction } from '../../functions/registry.js';
import { andAll, project } from '../../ir/build.js';
import type { Attribute, Expression, LateralSubquery, NamedExpression } from '../../ir/expression.js';
import { isAtMost, maxRows } from '../../ir/max-rows.js';
import { planHas } from '../../ir/patterns.js';
import { isLeftExistence, type JoinType, type LogicalPlan } from '../../ir/plan.js';
import { isBareOuterReference, transformUpWithNewOutput } from '../../ir/renew.js';
import { joinOutput, outputOf, outputSet } from '../../ir/schema.js';
import { distinctBy, groupBy } from '../../support/collections.js';
import { atSpan, SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import { didYouMean } from '../../support/suggest.js';
import type { JoinQuery } from '../../syntax/query.js';
import { checkJoinCondition } from '../checks/clauses.js';
import { Columns } from '../columns.js';
import { isDeterministicWithCtes, rejectRandomSubqueries } from '../ctes/determinism.js';
import { type Environment, foldName, type Resolved } from '../environment.js';
import { narrowed, withHiddenColumns } from '../expose.js';
import { aliasOf } from '../expressions/naming.js';
import { applyBinary, resolveExpression } from '../expressions/resolve.js';
import { scopeOver } from '../expressions/scope.js';
import { callsScalarQuery, inlineSqlCalls } from '../expressions/sql-function.js';
import { resolveLateralQuery } from '../expressions/subquery.js';
import { isMetadataColumn } from '../metadata-column.js';

function resolveCondition(
  { on, lateral }: JoinQuery,
  left: Resolved,
  right: Resolved,
  env: Environment,
): Expression | undefined {
  if (!on) return undefined;
  const output = [...outputOf(left.plan), ...outputOf(right.plan)];
  const columns = new Columns(output, env, [...(left.hidden ?? []), ...(right.hidden ?? [])]);
  const written = resolveExpression(on, { env, columns, refusesStars: true });
  if (callsScalarQuery(written)) {
    const message = 'A join condition cannot call a SQL function whose body is a query over its parameters.';
    throw new SqlError(
      'UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY',
      message,
      on.span,
    );
  }
  const condition = atSpan(on.span, () => inlineSqlCalls(written, env));
  checkJoinCondition(condition, lateral, on.span);
  rejectRandomSubqueries(condition, 'a join condition', env);
  return condition;
}

function joinedHidden(joinType: JoinType, left: Resolved, right: Resolved): readonly Attribute[] {
  return joinOutput(joinType, left.hidden ?? [], right.hidden ?? []);
}

/** Finds the keys of one side. Of two columns with one name, Spark takes the first. */
function keyFinder(side: Resolved, which: string, span: Span, env: Environment): (name: string) => Attribute {
  const output = outputOf(side.plan);
  const byName = groupBy(output, ({ name }) => foldName(name, env));
  return (name) => {
    const found = byName.get(foldName(name, env))?.[0];
    if (found) return found;
    const hint = didYouMean(
      name,
      output.map((column) => column.name),
    );
    const message = `The ${which} side of the join has no column \`${name}\`.${hint}`;
    throw new SqlError('UNRESOLVED_USING_COLUMN_FOR_JOIN', message, span);
  };
}

function commonNames(left: Resolved, right: Resolved, env: Environment): string[] {
  const others = new Set(outputOf(right.plan).map(({ name }) => foldName(name, env)));
  const names = outputOf(left.plan).map(({ name }) => name);
  return distinctBy(names, (name) => foldName(name, env)).filter((name) => others.has(foldName(name, env)));
}

/** USING and NATURAL output each key once, ahead of the other columns. */
function joinUsing(query: JoinQuery, left: Resolved, right: Resolved, env: Environment): Resolved {
  const { joinType, span } = query;
  const [leftKey, rightKey] = [keyFinder(left, 'left', span, env), keyFinder(right, 'right', span, env)];
  const pairs = (query.using ?? commonNames(left, right, env)).map((name) => ({
    left: leftKey(name),
    right: rightKey(name),
  }));
  const condition = atSpan(span, () => andAll(pairs.map((pair) => applyBinary('=', pair.left, pair.right, env))));
  const join: LogicalPlan = { kind: 'Join', left: left.plan, right: right.plan, joinType, condition, span };
  const joined = (column: Attribute): Attribute => outputSet(join).get(column.id) ?? column;
  const keys = pairs.map((pair): NamedExpression => {
    if (joinType !== 'FullOuter') return joinType === 'RightOuter' ? pair.right : pair.left;
    return aliasOf(callFunction('coalesce', [joined(pair.left), joined(pair.right)], env.context), pair.left.name, env);
  });
  const sides = [...pairs.map((pair) => pair.left), ...pairs.map((pair) => pair.right)];
  const [keyIds, shownIds] = [new Set(sides.map(({ id }) => id)), new Set(keys.map(({ id }) => id))];
  const hidden = isLeftExistence(joinType) ? [] : sides.filter(({ id }) => !shownIds.has(id)).map(joined);
  return {
    plan: project([...keys, ...outputOf(join).filter(({ id }) => !keyIds.has(id))], join),
    hidden: [...hidden, ...joinedHidden(joinType, left, right).filter((column) => !isMetadataColumn(column))],
  };
}

/** A Python table function that is called by itself is evaluated once for each row, so it may be random. */
function isBareGenerator(plan: LogicalPlan): boolean {
  if (plan.kind === 'SubqueryAlias' || plan.kind === 'Project') return isBareGenerator(plan.child);
  return plan.kind === 'Generate' && plan.generator.kind === 'PythonUdf' && plan.child.kind === 'OneRowRelation';
}

function checkLateralQuery(subquery: LateralSubquery, left: LogicalPlan, env: Environment): void {
  if (isDeterministicWithCtes(subquery.plan, env) || isAtMost(maxRows(left), 1) || isBareGenerator(subquery.plan))
    return;
  throw new SqlError(
    'UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_DETERMINISTIC_LATERAL_SUBQUERIES',
    'A lateral subquery must be deterministic, unless it is joined to one row at most.',
    subquery.span,
  );
}

/** A selected outer column has the id that it has on the left side, and the join cannot output one id twice. */
function withOwnIds(subquery: LateralSubquery, left: LogicalPlan, env: Environment): LateralSubquery {
  const taken = outputSet(left).intersect(outputSet(subquery.plan));
  if (taken.size === 0) return subquery;
  const renew = (item: NamedExpression): NamedExpression =>
    isBareOuterReference(item) && taken.has(item) ? { ...item, id: env.context.nextId() } : item;
  const plan = transformUpWithNewOutput(subquery.plan, (node) =>
    node.kind === 'Project' && !planHas(subquery.plan, 'WithCTE')
      ? project(node.projectList.map(renew), node.child)
      : node,
  );
  const output = outputOf(plan);
  if (!output.some((column) => taken.has(column))) return { ...subquery, plan };
  const columns = output.map((column) =>
    taken.has(column) ? { ...aliasOf(column, column.name, env), qualifier: column.qualifier } : column,
  );
  return { ...subquery, plan: project(columns, plan) };
}

function joinLateral(query: JoinQuery, left: Resolved, env: Environment): Resolved {
  const { joinType, span } = query;
  const right = withOwnIds(resolveLateralQuery(query.right, scopeOver(left, env)), left.plan, env);
  checkLateralQuery(right, left.plan, env);
  const condition = resolveCondition(query, left, right, env);
  const child = withHiddenColumns(left, condition ? [right, condition] : [right]);
  const output = joinOutput(joinType, outputOf(left.plan), outputOf(right.plan));
  return {
    plan: narrowed({ kind: 'LateralJoin', child, right, joinType, condition, span }, output),
    hidden: left.hidden,
  };
}

export function resolveJoin(query: JoinQuery, env: Environment): Resolved {
  const { joinType, span } = query;
  const left = env.resolveQuery(query.left, env);
  if (query.lateral) return joinLateral(query, left, env);
  const right = env.resolveQuery(query.right, env);
  if (query.using || query.natural) return joinUsing(query, left, right, env);
  const condition = resolveCondition(query, left, right, env);
  const read = condition ? [condition] : [];
  const sides = { left: withHiddenColumns(left, read), right: withHiddenColumns(right, read) };
  const output = joinOutput(joinType, outputOf(left.plan), outputOf(right.plan));
  return {
    plan: narrowed({ kind: 'Join', ...sides, joinType, condition, span, tags: { on: query.on } }, output),
    hidden: joinedHidden(joinType, left, right),
  };
}
