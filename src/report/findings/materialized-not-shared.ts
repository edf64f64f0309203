import { times } from '../../support/text.js';
import { servesSeveral } from '../copies.js';
import { wasteOf } from '../waste.js';
import type { FindingCheck } from './check.js';

export const materializedNotShared: FindingCheck = {
  name: 'materialized-not-shared',
  doc: 'The CTE is materialized, yet computed more than once.',
  check(cte, { measurement, settings }) {
    if (measurement.decisions.get(cte.id)?.decision !== 'materialized') return undefined;
    const counts = measurement.countsOf(cte.id);
    const waste = counts.sites.some(({ runs }) => servesSeveral(runs, cte.id)) ? wasteOf(counts, settings) : undefined;
    return waste && { message: `it is materialized, yet computed ${times(counts.computed)}`, size: waste.size };
  },
};
