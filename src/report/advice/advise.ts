// Chooses the few changes that suffice. The CTE with the most work to save is tried first, and each later one on top of
// those that were recommended, if it is then still computed again.

import type { CteDeclaration } from '../../cte/decision.js';
import { distinctBy, zip } from '../../support/collections.js';
import { listed } from '../../support/text.js';
import { originOf, tableOf } from '../executed.js';
import { placeOf } from '../findings.js';
import type { Measurement } from '../measurement.js';
import type { WhatIf } from '../result.js';
import { isHarm } from './comparison.js';
import { hasGuard } from './form.js';
import { effortOf, idsOf, repeatedEffortOf, type Trial, type Version } from './trial.js';
import { inlining, sharing, unplanned } from './what-if.js';

/** Each what-if plans the whole statement again, so a large statement gets few. */
const MOST_WHAT_IFS = 12;
const FEWEST_WHAT_IFS = 3;
const OPERATORS_TO_REPLAN = 6000;
/** Every copy of a kept CTE gets the filters of all references, so its plan grows with the square of their number. */
const MOST_REFERENCES = 200;
/** A CTE that repeats less than this share of what the earlier changes end is not worth another edit. */
const LEAST_SHARE = 0.05;
/** Nor is one that repeats less than this share of the statement's work, if all sizes are known. */
const TRIFLE = 0.005;

export interface Advice {
  readonly whatIfs: ReadonlyMap<CteDeclaration, WhatIf>;
  /** The plan with the recommended changes. */
  readonly fixed: Measurement | undefined;
}

function referencesTo({ id, substituted }: CteDeclaration, { decisions }: Measurement): number {
  return substituted?.references ?? decisions.get(id)?.references ?? 0;
}

/** The CTEs with several references whose sharing could end a finding, and whether that finding is harmful. */
function flagged({ findings, measurement }: Version, { ctes }: Trial): Map<CteDeclaration, boolean> {
  const found = new Map<CteDeclaration, boolean>();
  for (const finding of findings) {
    const harms = finding.rule === 'inconsistent-rows' && isHarm(finding);
    if (!finding.cte || !(harms || finding.rule === 'recomputed')) continue;
    const { id } = finding.cte;
    const [run] = measurement.countsOf(id).sites.flatMap(({ runs }) => runs);
    const around = (run ? originOf(run.operator) : []).map((entry) => entry.cte);
    const cte = [id, ...around.slice(around.indexOf(id) + 1)]
      .flatMap((each) => ctes.find((other) => other.id === each) ?? [])
      .find((other) => referencesTo(other, measurement) > 1);
    if (cte && measurement.decisions.get(cte.id)?.decision !== 'materialized')
      found.set(cte, harms || !!found.get(cte));
  }
  return found;
}

/** At most this share of `whole` goes if the CTE is computed once. */
function repeatedShare(cte: CteDeclaration, { measurement }: Version, whole: readonly number[], trial: Trial): number {
  const repeated = repeatedEffortOf(measurement, idsOf(cte, trial));
  return Math.max(...zip(repeated, whole).map(([part, all]) => part / (all || 1)));
}

export function advise(written: Version, trial: Trial): Advice {
  const { context, ctes } = trial;
  const whatIfs = new Map<CteDeclaration, WhatIf>();
  const wanted = flagged(written, trial);
  const harmed = new Set(written.findings.filter(isHarm).map(({ cte }) => cte));
  const kept = ctes.filter(
    (cte) =>
      written.measurement.decisions.get(cte.id)?.decision === 'materialized' &&
      (cte.option === 'MATERIALIZED' || (harmed.has(cte) && hasGuard(cte))),
  );
  if (wanted.size + kept.length === 0) return { whatIfs, fixed: undefined };

  const affordable = Math.floor(OPERATORS_TO_REPLAN / written.measurement.runs.length);
  const most = Math.max(FEWEST_WHAT_IFS, Math.min(MOST_WHAT_IFS, affordable));
  let [tried, untried] = [0, 0];
  const mayTry = (cte: CteDeclaration): boolean => {
    if (referencesTo(cte, written.measurement) > MOST_REFERENCES) {
      context.assume(`No what-if was planned for ${cte.name}, which has over ${MOST_REFERENCES} references.`);
      return false;
    }
    if (tried < most) return ++tried > 0;
    untried++;
    return false;
  };

  const whole = effortOf(written.measurement);
  const isSized = written.measurement.runs.every(({ operator }) => {
    const table = tableOf(operator);
    return !table || table.sizeInBytes !== undefined;
  });
  const given: string[] = [];
  const open = new Set(distinctBy(wanted.keys(), (cte) => (cte.view ? cte : placeOf(cte))));
  let [now, ended] = [written, 0];
  let queue = ranked();
  function ranked(): { cte: CteDeclaration; harms: boolean | undefined; share: number }[] {
    const still = flagged(now, trial);
    // Of two with equal work, the later reads the earlier, so sharing it ends both.
    return Array.from(open, (cte) => ({ cte, harms: still.get(cte), share: repeatedShare(cte, now, whole, trial) }))
      .reverse()
      .sort((a, b) => Number(!!b.harms) - Number(!!a.harms) || b.share - a.share);
  }
  for (let next = queue.shift(); next; next = queue.shift()) {
    const { cte, harms, share } = next;
    open.delete(cte);
    const once = `once ${listed(given, 3)} ${given.length > 1 ? 'are' : 'is'} shared`;
    if (harms === undefined)
      whatIfs.set(cte, unplanned('MATERIALIZED', `nothing is left to gain ${once}`, 'Not needed.'));
    else if (!harms && share < LEAST_SHARE * ended) {
      whatIfs.set(cte, unplanned('MATERIALIZED', `little is left to gain ${once}`, 'Not needed.'));
    } else if (!harms && share < TRIFLE && isSized) {
      whatIfs.set(cte, unplanned('MATERIALIZED', "it could save only a trifle of the statement's work", 'Not needed.'));
    } else if (mayTry(cte)) {
      const { whatIf, changed } = sharing(cte, now, trial);
      const isOnTop = given.length > 0 && whatIf.scans;
      whatIfs.set(cte, isOnTop ? { ...whatIf, given: [...given], message: `${once}, ${whatIf.message}` } : whatIf);
      if (!changed) continue;
      given.push(cte.name);
      [now, ended] = [changed, ended + share];
      queue = ranked();
    }
  }

  // Taking sharing away is judged on the statement as it stands.
  for (const cte of distinctBy(kept, placeOf).filter(mayTry)) {
    const { whatIf, changed } = inlining(cte, written, trial);
    whatIfs.set(cte, whatIf);
    if (changed && now === written) now = changed;
  }
  if (untried > 0) context.assume(`What-ifs were planned for the ${tried} costliest of ${tried + untried} CTEs only.`);
  return { whatIfs, fixed: now === written ? undefined : now.measurement };
}
