import { at, partition } from '../../support/collections.js';
import { spanKey } from '../../support/source.js';
import { listed } from '../../support/text.js';
import { callName } from '../calls.js';
import { servesSeveral } from '../copies.js';
import type { Site } from '../counts.js';
import { originOf } from '../executed.js';
import { ownName } from '../place.js';
import { repeatedWork, runsText } from '../repeated-work.js';
import { isHeavy, wasteOf } from '../waste.js';
import type { FindingCheck } from './check.js';
import { callRuns, type Scene } from './scene.js';

const COSTLY = new Set(['join', 'aggregate', 'window', 'recursion', 'UDF']);

/** All runs are for one reference, which stands in a CTE or view that is itself repeated. That one has the finding. */
function isReadersDoing({ runs }: Site, cte: number): boolean {
  const references = runs.map(({ operator }) => originOf(operator).find((entry) => entry.cte === cte)?.reference);
  return new Set(references.map((span) => span && spanKey(span))).size === 1 && servesSeveral(runs, cte);
}

/** The CTE only rolls up a few rows of another, which its several readers repeat, and which has the finding. */
function isRollUp(sites: readonly Site[], { measurement, settings }: Scene): boolean {
  const [heavy, light] = partition(sites, (site) => isHeavy(site, settings));
  const isToldBelow = ({ own, runs }: Site): boolean => {
    const inner = originOf(at(runs, 0).operator)[0]?.cte;
    return !own && inner !== undefined && (measurement.decisions.get(inner)?.references ?? 0) > 1;
  };
  return light.some(({ own }) => own) && heavy.length > 0 && heavy.every(isToldBelow);
}

/** Where none of the work is in the CTE's own text, the CTEs and views whose text has it. */
function whereText(sites: readonly Site[], { ctes }: Scene): string {
  if (sites.some(({ own }) => own)) return '';
  const ids = new Set(sites.map(({ runs }) => originOf(at(runs, 0).operator)[0]?.cte));
  const names = new Set(ctes.filter(({ id }) => ids.has(id)).map(({ name }) => ownName(name)));
  return names.size > 0 ? `, in ${listed([...names], 3)}` : '';
}

export const recomputed: FindingCheck = {
  name: 'recomputed',
  doc: 'A join, aggregate, window, recursion or Python UDF in the CTE or view runs more than once.',
  check(cte, scene) {
    const { measurement } = scene;
    const counts = measurement.countsOf(cte.id);
    const waste = counts.computed > 1 ? wasteOf(counts, scene.settings) : undefined;
    if (!waste) return undefined;
    // Work inside a CTE that this one reads counts only if this one has several references, and so multiplies it.
    const multiplies = (measurement.decisions.get(cte.id)?.references ?? cte.substituted?.references ?? 0) > 1;
    const sites = [...waste.sites].filter(
      (site) => COSTLY.has(site.work ?? '') && (site.own || multiplies) && !isReadersDoing(site, cte.id),
    );
    const operators = isRollUp(sites, scene) ? [] : repeatedWork({ sites });
    const udfs = callRuns([cte], scene).filter(({ call, runs }) => call.kind === 'PythonUdf' && runs > 1);
    const work =
      udfs.length > 0
        ? [
            ...operators.filter(({ operator }) => operator !== 'UDF'),
            ...udfs.map(({ call, runs }) => ({ operator: `UDF ${callName(call)}`, runs })),
          ]
        : operators;
    return work.length > 0 ? { message: runsText(work) + whereText(sites, scene), size: waste.size } : undefined;
  },
};
