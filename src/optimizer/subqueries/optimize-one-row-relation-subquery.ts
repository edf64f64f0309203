import { project } from '../../ir/build.js';
import type { Expression, SubqueryExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { planHas } from '../../ir/patterns.js';
import type { Generate, LateralJoin, LogicalPlan, Project } from '../../ir/plan.js';
import { expressionsOf, mapExpressions, mapNamed, planTree } from '../../ir/plan-tree.js';
import { outputOf } from '../../ir/schema.js';
import { hasCorrelatedSubquery, hasSubquery, transformUpWithSubqueries } from '../../ir/subqueries.js';
import { trimAliases } from '../../ir/substitute.js';
import { at } from '../../support/collections.js';
import { ALWAYS_INLINE_PROJECTS } from '../../support/settings/optimizer.js';
import { ONE_ROW_SUBQUERIES } from '../../support/settings/subqueries.js';
import { collapseProject } from '../operators/collapse-project.js';
import type { OptimizerContext, Rule } from '../rule.js';
import { applyRule } from '../runner.js';
import { stripOuter } from './correlation.js';

const withoutAlias = (plan: LogicalPlan): LogicalPlan => (plan.kind === 'SubqueryAlias' ? plan.child : plan);

/** The subquery as one operator over no table, if it can be written so. */
function oneRowQuery(subquery: SubqueryExpression, context: OptimizerContext): Project | Generate | undefined {
  if (subquery.joinCondition.length > 0 || !planHas(subquery.plan, 'OneRowRelation')) return undefined;
  if (planTree.some(subquery.plan, (plan) => expressionsOf(plan).some(hasCorrelatedSubquery))) return undefined;
  const settings = context.settings.with(ALWAYS_INLINE_PROJECTS.key, 'true');
  const plan = applyRule(planTree.transformUp(subquery.plan, withoutAlias), collapseProject, { ...context, settings });
  return (plan.kind === 'Project' || plan.kind === 'Generate') && plan.child.kind === 'OneRowRelation'
    ? plan
    : undefined;
}

function inlineLateral(join: LateralJoin, context: OptimizerContext): LogicalPlan | undefined {
  const query = join.condition ? undefined : oneRowQuery(join.right, context);
  if (query?.kind === 'Generate') return { ...query, generator: stripOuter(query.generator), child: join.child };
  return query && project([...outputOf(join.child), ...mapNamed(query.projectList, stripOuter)], join.child);
}

function inlineScalar(e: Expression, context: OptimizerContext): Expression {
  const query = e.kind === 'ScalarSubquery' ? oneRowQuery(e, context) : undefined;
  return query?.kind === 'Project' ? trimAliases(stripOuter(at(query.projectList, 0))) : e;
}

/** A scalar or lateral subquery with no FROM clause is evaluated in the outer query. */
export const optimizeOneRowRelationSubquery: Rule = {
  name: 'OptimizeOneRowRelationSubquery',
  order: 'root',
  needs: ['ScalarSubquery', 'LateralSubquery'],
  rewrite(root, context) {
    if (!context.settings.get(ONE_ROW_SUBQUERIES)) return root;
    const inline = (plan: LogicalPlan): LogicalPlan =>
      (plan.kind === 'LateralJoin' ? inlineLateral(plan, context) : undefined) ??
      mapExpressions(plan, (e) => expressionTree.transformUp(e, (node) => inlineScalar(node, context), hasSubquery));
    return transformUpWithSubqueries(root, inline, (plan) => planHas(plan, 'OneRowRelation'));
  },
};
