import type { Context } from '../support/context.js';
import { ADAPTIVE, SHUFFLE_PARTITIONS } from '../support/settings/general.js';
import { COALESCE_PARTITIONS, INITIAL_PARTITIONS } from '../support/settings/physical.js';
import type { PhysicalPlan, ShuffleExchangeExec, ShuffleReason } from './operator.js';
import type { ShufflePartitioning } from './partitioning.js';

/** The partitions of a shuffle that does not state their number. */
export function shufflePartitions({ settings }: Context): number {
  const startsHigher = settings.has(INITIAL_PARTITIONS) && settings.get(ADAPTIVE) && settings.get(COALESCE_PARTITIONS);
  return settings.get(startsHigher ? INITIAL_PARTITIONS : SHUFFLE_PARTITIONS);
}

export function shuffle(
  partitioning: ShufflePartitioning,
  reason: ShuffleReason,
  child: PhysicalPlan,
  context: Context,
): ShuffleExchangeExec {
  return { kind: 'ShuffleExchangeExec', partitioning, reason, planId: context.nextId(), child };
}
