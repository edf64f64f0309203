import { localRule } from './local-rule.js';

/** A partial group limit only pays where a shuffle follows it. */
export const removeRedundantWindowGroupLimits = localRule('RemoveRedundantWindowGroupLimits', undefined, (plan) => {
  if (plan.kind !== 'WindowGroupLimitExec' || plan.mode !== 'Final') return plan;
  const { child } = plan;
  return child.kind === 'WindowGroupLimitExec' && child.mode === 'Partial' ? { ...plan, child: child.child } : plan;
});
