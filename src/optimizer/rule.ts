import type { CteDecision } from '../cte/decision.js';
import type { SparkFailure } from '../cte/spark-failure.js';
import type { Expression } from '../ir/expression.js';
import { mapExpressionChildren, type Rewrite } from '../ir/expression-tree.js';
import { oncePerRepeat } from '../ir/once.js';
import type { Pattern } from '../ir/pattern-names.js';
import { expressionMask, maskOf } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { mapExpressions } from '../ir/plan-tree.js';
import type { Context } from '../support/context.js';
import { overlaps } from '../tree/mask.js';

export interface OptimizerContext extends Context {
  /** Runs every batch on a plan, which OptimizeSubqueries wraps in a Subquery node. */
  optimize(plan: LogicalPlan): LogicalPlan;
  /** InlineCTE hands over its decisions before it expands anything, so they outlive a plan that is too large. */
  recordDecisions(decisions: readonly CteDecision[]): void;
  /** Spark itself would fail its plan validation at this shared CTE. Planning goes on, and the report says so. */
  recordSparkFailure(cteId: number, failure: SparkFailure): void;
}

/** A rule rewrites one node and does no walking, unless its order is `root`. It returns its input when idle. */
export interface Rule {
  /** Spark's name for it. */
  readonly name: string;
  readonly order: 'topDown' | 'bottomUp' | 'root';
  /** Subtrees that hold none of these are skipped. */
  readonly needs?: readonly Pattern[];
  /** The result depends on the operator's own expressions alone, so that `needs` is looked for in those. */
  readonly expressionsOnly?: boolean;
  rewrite(plan: LogicalPlan, context: OptimizerContext): LogicalPlan;
  /** For a top-down rule, a second rewrite of each node, on the way back up. */
  finish?(plan: LogicalPlan): LogicalPlan;
}

export interface Batch {
  readonly name: string;
  readonly untilStable?: boolean;
  readonly rules: readonly Rule[];
}

export interface ExpressionRule {
  readonly name: string;
  /** The order within each expression. With `root`, the rule is given each whole expression and walks it itself. */
  readonly order: Rule['order'];
  readonly needs: readonly Pattern[];
  rewrite(expression: Expression, context: OptimizerContext): Expression;
}

/** A rule that rewrites every expression of every operator. It sees a repeated call once, so it must draw no ids there. */
export function expressionRule({ name, order, needs, rewrite }: ExpressionRule): Rule {
  const mask = maskOf(...needs);
  return {
    name,
    order: 'topDown',
    needs,
    expressionsOnly: true,
    rewrite(plan, context) {
      const walk: Rewrite = oncePerRepeat((e) => {
        if (!overlaps(expressionMask(e), mask)) return e;
        if (order === 'root') return rewrite(e, context);
        return order === 'topDown'
          ? mapExpressionChildren(rewrite(e, context), walk)
          : rewrite(mapExpressionChildren(e, walk), context);
      });
      return mapExpressions(plan, walk);
    },
  };
}
