import { times } from '../../support/text.js';
import { servesSeveral } from '../copies.js';
import { repeatedSize } from '../sizes.js';
import type { FindingCheck } from './check.js';

export const materializedNotShared: FindingCheck = {
  name: 'materialized-not-shared',
  doc: 'The CTE is materialized, yet computed more than once.',
  check(cte, { measurement }) {
    if (measurement.decisions.get(cte.id)?.decision !== 'materialized') return undefined;
    const counts = measurement.countsOf(cte.id);
    const repeats = counts.sites.some(({ runs }) => servesSeveral(runs, cte.id));
    return repeats
      ? { message: `it is materialized, yet computed ${times(counts.computed)}`, size: repeatedSize(counts) }
      : undefined;
  },
};
