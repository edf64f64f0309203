import { andAll, ifElse, isNull, newAlias, not, nullLiteral, project, TRUE, withNullability } from '../../ir/build.js';
import { semanticEquals } from '../../ir/canonical.js';
import type { Attribute, Expression, ScalarSubquery } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { expressionHas } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { expressionsOf, mapExpressions } from '../../ir/plan-tree.js';
import { outputOf, toAttribute } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import type { Rule } from '../rule.js';
import { isCorrelated, joinWithSubquery } from './correlation.js';
import { supplyDomains } from './domain-joins.js';
import { type AggregatingQuery, asAggregatingQuery, MATCH_MARKER, valueOverNoRows } from './empty-input.js';

const isCorrelatedScalar = (e: Expression): e is ScalarSubquery => e.kind === 'ScalarSubquery' && isCorrelated(e);
const holdsScalar = (e: Expression): boolean => expressionHas(e, 'ScalarSubquery');

/** The query without its HAVING filter, and with all that the filter reads in its output. */
function withoutHaving({ projections, aggregate }: AggregatingQuery): LogicalPlan {
  return projections.reduceRight<LogicalPlan>(
    (child, { projectList }) => project([...projectList, ...outputOf(aggregate)], child),
    aggregate,
  );
}

/** `outer` with the subquery's value as one more column, the last. */
function withSubqueryValue(outer: LogicalPlan, subquery: ScalarSubquery, context: Context): LogicalPlan {
  const query = supplyDomains(outer, subquery.plan, subquery.joinCondition);
  const value = at(outputOf(query), 0);
  const joinType = subquery.needSingleJoin ? 'LeftSingle' : 'LeftOuter';
  const join = (right: LogicalPlan): LogicalPlan =>
    joinWithSubquery(outer, right, joinType, andAll(subquery.joinCondition), subquery);
  const parts = subquery.mayHaveCountBug === false ? undefined : asAggregatingQuery(query);
  const fallback = parts && valueOverNoRows(query, context);
  if (!parts || !fallback) return project([...outputOf(outer), value], join(query));

  // The marker tells an outer row with no match from one whose match is null.
  const marker = newAlias(TRUE, MATCH_MARKER, context);
  const unmatched = isNull(withNullability(toAttribute(marker), true));
  const right = parts.having ? withoutHaving(parts) : query;
  const result: Expression = parts.having
    ? {
        kind: 'CaseWhen',
        branches: [
          { condition: unmatched, value: fallback },
          { condition: not(parts.having.condition), value: nullLiteral(value.type) },
        ],
        otherwise: value,
      }
    : ifElse(unmatched, fallback, value);
  const columns = [...outputOf(outer), newAlias(result, value.name, context)];
  return project(columns, join(project([...outputOf(right), marker], right)));
}

/** A correlated scalar subquery becomes an outer join below the operator that uses it. */
export const rewriteCorrelatedScalarSubquery: Rule = {
  name: 'RewriteCorrelatedScalarSubquery',
  order: 'bottomUp',
  needs: ['ScalarSubquery'],
  rewrite(plan, context) {
    if (plan.kind !== 'Project' && plan.kind !== 'Filter' && plan.kind !== 'Aggregate') return plan;
    const users = plan.kind === 'Aggregate' ? plan.aggregates : expressionsOf(plan);
    const subqueries = users.filter(holdsScalar).flatMap((e) => expressionTree.collect(e, isCorrelatedScalar));
    if (subqueries.length === 0) return plan;
    let child = plan.child;
    const values = new Map<Expression, Attribute>();
    for (const subquery of subqueries) {
      child = withSubqueryValue(child, subquery, context);
      const value = at(outputOf(child), -1);
      const isOwn = value.id === at(outputOf(subquery.plan), 0).id;
      values.set(subquery, isOwn ? withNullability(value, true) : value);
    }
    const replace = (e: Expression): Expression => {
      if (!isCorrelatedScalar(e)) return e;
      return values.get(e) ?? values.get(subqueries.find((other) => semanticEquals(other, e)) ?? e) ?? e;
    };
    const rewritten = mapExpressions({ ...plan, child }, (e) => expressionTree.transformDown(e, replace, holdsScalar));
    return plan.kind === 'Filter' ? project(outputOf(plan), rewritten) : rewritten;
  },
};
