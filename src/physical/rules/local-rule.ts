import type { Context } from '../../support/context.js';
import type { Setting } from '../../support/settings/setting.js';
import type { PhysicalRule } from '../hooks.js';
import type { PhysicalPlan } from '../operator.js';
import { operatorTree } from '../operator-tree.js';

/** A rule that rewrites one operator at a time, parents first, unless `enabledBy` is off. */
export function localRule(
  name: string,
  enabledBy: Setting<boolean> | undefined,
  rewrite: (plan: PhysicalPlan, context: Context) => PhysicalPlan,
): PhysicalRule {
  return {
    name,
    rewrite(root, context) {
      if (enabledBy && !context.settings.get(enabledBy)) return root;
      return operatorTree.transformDown(root, (plan) => rewrite(plan, context));
    },
  };
}
