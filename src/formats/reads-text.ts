import { shortName } from '../report/plan-qualities.js';
import type { Result } from '../report/result.js';
import { oneLine, times } from '../support/text.js';

/** The lines on caches and on the target of a MERGE, which follow the counts of scans. */
export function readLines({ caches = [], mergeTarget: target }: Result): string[] {
  return [
    ...caches.map(
      ({ name, reads }) => `The cache of ${name} is hit ${times(reads)}. The scans that fill it count once.`,
    ),
    ...(target
      ? [`The MERGE ${target.pruned ? 'prunes' : 'does not prune'} ${shortName(target.table)}: ${target.message}.`]
      : []),
  ].map(oneLine);
}
