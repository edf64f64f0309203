// Gathers the constants of a sum or product of integers at its end, where they fold.
//
//   Before           After              When
//   1 + a + 2 + b    a + b + (1 + 2)
//   a * 1            a
//   a * 0            0                  a is never null

import type { Arithmetic, Expression } from '../../ir/expression.js';
import { ExpressionSet } from '../../ir/expression-set.js';
import { expressionTree, mapExpressionChildren } from '../../ir/expression-tree.js';
import { oncePerRepeat } from '../../ir/once.js';
import { expressionHas, isDeterministic } from '../../ir/patterns.js';
import { mapExpressions } from '../../ir/plan-tree.js';
import { isNullable } from '../../ir/schema.js';
import { partition } from '../../support/collections.js';
import { equals } from '../../tree/equality.js';
import { isIntegral } from '../../types/data-type.js';
import type { Rule } from '../rule.js';

/**
 * The operands of a chain of `+` or `*`. A grouping key is not split up, because above the aggregate only its whole
 * value exists.
 */
function operandsOf(root: Arithmetic, grouping: ExpressionSet): Expression[] {
  const operands: Expression[] = [];
  expressionTree.forEach(root, (e) => {
    const continues =
      e.kind === 'Arithmetic' && e.operator === root.operator && !(grouping.size > 0 && grouping.has(e));
    if (!continues) operands.push(e);
    return continues;
  });
  return operands;
}

function gatherConstants(e: Arithmetic, grouping: ExpressionSet, fewest: number): Expression {
  const [constants, others] = partition(operandsOf(e, grouping), ({ kind }) => kind === 'Literal');
  if (constants.length < fewest || others.length === 0) return e;
  const combine = (left: Expression, right: Expression): Expression => ({ ...e, left, right });
  const constant = constants.reduce(combine);
  const is = (value: number): boolean =>
    constant.kind === 'Literal' && constant.value !== null && Number(constant.value) === value;
  if (e.operator === '*' && is(0) && !isNullable(e)) return constant;
  const result = (is(e.operator === '*' ? 1 : 0) ? others : [...others, constant]).reduce(combine);
  return equals(result, e) ? e : result;
}

export const reorderAssociativeOperator: Rule = {
  name: 'ReorderAssociativeOperator',
  order: 'topDown',
  needs: ['Arithmetic'],
  expressionsOnly: true,
  rewrite(plan, { spark }) {
    const fewest = spark.has('movesNoSingleConstant') ? 2 : 1;
    const grouping = plan.kind === 'Aggregate' ? ExpressionSet.from(plan.grouping) : ExpressionSet.EMPTY;
    // `chain` is the operator whose constants were gathered just above, so that a long sum is flattened only once.
    const walk = (e: Expression, chain?: Arithmetic['operator']): Expression => {
      if (!expressionHas(e, 'Arithmetic') || !expressionHas(e, 'Literal')) return e;
      const gathers =
        e.kind === 'Arithmetic' &&
        (e.operator === '+' || e.operator === '*') &&
        isIntegral(e.type) &&
        isDeterministic(e);
      if (!gathers) return mapExpressionChildren(e, walkAfresh);
      const gathered = e.operator === chain ? e : gatherConstants(e, grouping, fewest);
      const continues = gathered.kind === 'Arithmetic' && gathered.operator === e.operator;
      return mapExpressionChildren(gathered, (child) => walk(child, continues ? e.operator : undefined));
    };
    const walkAfresh = oncePerRepeat((e) => walk(e));
    return mapExpressions(plan, walkAfresh);
  },
};
