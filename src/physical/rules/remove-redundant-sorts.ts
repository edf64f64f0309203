import { REMOVE_REDUNDANT_SORTS } from '../../support/settings/physical.js';
import { isSortedBy } from '../properties/output-ordering.js';
import { localRule } from './local-rule.js';

/** Drops a sort of sorted rows. It runs after EnsureRequirements, so a global sort's input is partitioned by range. */
export const removeRedundantSorts = localRule('RemoveRedundantSorts', REMOVE_REDUNDANT_SORTS, (plan) =>
  plan.kind === 'SortExec' && isSortedBy(plan.child, plan.order) ? plan.child : plan,
);
