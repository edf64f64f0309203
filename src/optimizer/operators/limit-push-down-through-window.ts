// The first rows of an unpartitioned ranking depend on those rows alone, so this picks them before the window.
//
//   Before                     After
//   LocalLimit 5               Window [rank()], [a]
//   +- Window [rank()], [a]    +- Limit 5
//                                 +- Sort [a]

import type { NamedExpression } from '../../ir/expression.js';
import { isAtMost, literalCount, maxRows } from '../../ir/max-rows.js';
import { limit, throughProject } from '../../ir/plan-shapes.js';
import { expandingWindow, isRanking } from '../../ir/windows.js';
import { TOP_K_THRESHOLD } from '../../support/settings/optimizer.js';
import type { Rule } from '../rule.js';

function isRank(column: NamedExpression): boolean {
  const window = expandingWindow(column);
  return window !== undefined && isRanking(window.call);
}

export const limitPushDownThroughWindow: Rule = {
  name: 'LimitPushDownThroughWindow',
  order: 'topDown',
  needs: ['LocalLimit'],
  rewrite(plan, context) {
    if (plan.kind !== 'LocalLimit') return plan;
    const rows = literalCount(plan.count);
    if (rows === undefined || rows >= context.settings.get(TOP_K_THRESHOLD)) return plan;
    const pushed = throughProject(plan.child, (window) => {
      if (window.kind !== 'Window' || window.partition.length > 0 || !window.windowExpressions.every(isRank)) {
        return undefined;
      }
      const { order, child } = window;
      if (isAtMost(maxRows(child), rows)) return undefined;
      return { ...window, child: limit(plan.count, { kind: 'Sort', order, global: true, child }) };
    });
    return pushed ?? plan;
  },
};
