// Repeats a limit in the inputs of the operator below, where that cannot change the result. Each new limit applies to
// every partition by itself.
//
//   Before                              After
//   (t UNION ALL u) LIMIT 5             ((t LIMIT 5) UNION ALL (u LIMIT 5)) LIMIT 5
//   t LEFT JOIN u ON … LIMIT 5          (t LIMIT 5) LEFT JOIN u ON … LIMIT 5
//   t CROSS JOIN u LIMIT 5              (t LIMIT 5) CROSS JOIN (u LIMIT 5) LIMIT 5
//   t SEMI JOIN u, with no condition    t SEMI JOIN (u LIMIT 1)
//   SELECT DISTINCT a FROM t LIMIT 1    SELECT a FROM t LIMIT 1

import { evalMode } from '../../functions/core/cast.js';
import { isGroupOnly } from '../../ir/aggregates.js';
import { intLiteral, project } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { isAtMost, literalCount, maxRows, maxRowsPerPartition } from '../../ir/max-rows.js';
import type { GlobalLimit, Join, LocalLimit, LogicalPlan } from '../../ir/plan.js';
import { limit, throughProject } from '../../ir/plan-shapes.js';
import { planTree } from '../../ir/plan-tree.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { equals } from '../../tree/equality.js';
import { INT } from '../../types/data-type.js';
import type { OptimizerContext, Rule } from '../rule.js';
import { applyRule } from '../runner.js';
import { eliminateSorts } from './eliminate-sorts.js';

export function addCounts(left: Expression, right: Expression, context: Context): Expression {
  return { kind: 'Arithmetic', operator: '+', left, right, type: INT, mode: evalMode(context) };
}

/** Limits each partition of `plan`, unless it is known to be that small already. */
function limitPartitions(count: Expression, plan: LogicalPlan): LogicalPlan {
  const [rows, bound] = [literalCount(count), maxRowsPerPartition(plan)];
  if (bound !== undefined && (rows === undefined || rows >= bound)) return plan;
  return { kind: 'LocalLimit', count, child: plan.kind === 'GlobalLimit' ? plan.child : plan };
}

function limitJoinInputs(count: Expression, join: Join): Join {
  const { joinType, left, right } = join;
  if (join.condition) {
    if (joinType === 'LeftOuter') return { ...join, left: limitPartitions(count, left) };
    return joinType === 'RightOuter' ? { ...join, right: limitPartitions(count, right) } : join;
  }
  if (joinType === 'Existence' || joinType === 'LeftSingle') return join;
  const rightCount = joinType === 'LeftSemi' || joinType === 'LeftAnti' ? intLiteral(1) : count;
  return { ...join, left: limitPartitions(count, left), right: limitPartitions(rightCount, right) };
}

function pushLocalLimit(plan: LocalLimit, context: Context): LogicalPlan {
  const { count, child } = plan;
  if (child.kind === 'Union') {
    return { ...plan, child: { ...child, children: child.children.map((branch) => limitPartitions(count, branch)) } };
  }
  if (child.kind === 'Offset') {
    return { ...child, child: { ...plan, count: addCounts(count, child.count, context), child: child.child } };
  }
  const rows = literalCount(count);
  const absorbed = throughProject(child, (loop) =>
    loop.kind === 'UnionLoop' && rows !== undefined && (loop.limit ?? rows) === rows
      ? { ...loop, limit: rows }
      : undefined,
  );
  if (absorbed) return absorbed;
  const pushed = throughProject(child, (operator) => {
    if (operator.kind === 'Join') return limitJoinInputs(count, operator);
    return operator.kind === 'BatchEvalPython'
      ? { ...operator, child: limitPartitions(count, operator.child) }
      : undefined;
  });
  return pushed ? { ...plan, child: pushed } : plan;
}

/**
 * Under LIMIT 1, drops an aggregate that only removes duplicates, and the sorts below it: a single row has no
 * duplicates.
 */
function skipDeduplication({ count, child }: GlobalLimit, context: OptimizerContext): LogicalPlan | undefined {
  if (literalCount(count) !== 1 || child.kind !== 'LocalLimit' || literalCount(child.count) !== 1) return undefined;
  const input = throughProject(child.child, (operator) => {
    if (operator.kind !== 'Aggregate' || !isGroupOnly(operator)) return undefined;
    const limited = { ...operator, child: { ...child, child: operator.child } };
    const unsorted = context.spark.has('keepsSortsUnderLimitOne')
      ? limited
      : applyRule(limited, eliminateSorts, context);
    return project(operator.aggregates, at(planTree.children(unsorted), 0));
  });
  return input && limit(count, input);
}

export const limitPushDown: Rule = {
  name: 'LimitPushDown',
  order: 'topDown',
  needs: ['LocalLimit', 'SemiOrAntiJoin'],
  rewrite(plan, context) {
    if (plan.kind === 'GlobalLimit') return skipDeduplication(plan, context) ?? plan;
    if (plan.kind === 'LocalLimit') {
      const result = pushLocalLimit(plan, context);
      return equals(result, plan) ? plan : result;
    }
    if (plan.kind !== 'Join' || plan.condition || (plan.joinType !== 'LeftSemi' && plan.joinType !== 'LeftAnti')) {
      return plan;
    }
    const right = isAtMost(maxRows(plan.right), 1) ? plan.right : limitPartitions(intLiteral(1), plan.right);
    return right === plan.right ? plan : { ...plan, right };
  },
};
