import { callName } from '../calls.js';
import { repeatedWork, runsText } from '../repeated-work.js';
import { repeatedSize } from '../sizes.js';
import type { FindingCheck } from './check.js';
import { callRuns } from './scene.js';

const COSTLY = new Set(['join', 'aggregate', 'window', 'recursion', 'UDF']);

export const recomputed: FindingCheck = {
  name: 'recomputed',
  doc: 'A join, aggregate, window, recursion or Python UDF in the CTE runs more than once.',
  check(cte, scene) {
    const { measurement } = scene;
    const counts = measurement.countsOf(cte.id);
    if (counts.computed < 2) return undefined;
    // Work inside a CTE that this one reads counts only if this one has several references, and so multiplies it.
    const multiplies = (measurement.decisions.get(cte.id)?.references ?? cte.substituted?.references ?? 0) > 1;
    const operators = repeatedWork(counts, (site) => COSTLY.has(site.work ?? '') && (site.own || multiplies));
    const udfs = callRuns([cte], scene).filter(({ call, runs }) => call.kind === 'PythonUdf' && runs > 1);
    const work =
      udfs.length > 0
        ? [
            ...operators.filter(({ operator }) => operator !== 'UDF'),
            ...udfs.map(({ call, runs }) => ({ operator: `UDF ${callName(call)}`, runs })),
          ]
        : operators;
    return work.length > 0 ? { message: runsText(work), size: repeatedSize(counts) } : undefined;
  },
};
