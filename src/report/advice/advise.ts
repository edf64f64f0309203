// Chooses the few changes that suffice. The CTE with the most work to save is tried first, and each later one on top of
// those that were recommended, if it is then still computed again.

import type { CteDeclaration } from '../../cte/decision.js';
import { at, distinctBy, zip } from '../../support/collections.js';
import { listed } from '../../support/text.js';
import { originOf, tableOf } from '../executed.js';
import { placeOf } from '../findings.js';
import type { Measurement } from '../measurement.js';
import type { WhatIf } from '../result.js';
import { isHarm } from './comparison.js';
import { hasGuard } from './form.js';
import { effortOf, expandedSize, idsOf, repeatedEffortOf, shuffleEffortOf, type Trial, type Version } from './trial.js';
import { inlining, MARGIN, sharing, unplanned } from './what-if.js';

/** Each what-if plans the whole statement again, so a large statement gets few. */
const MOST_WHAT_IFS = 12;
const FEWEST_WHAT_IFS = 4;
const OPERATORS_TO_REPLAN = 10_000;
/** From this many operators on, a what-if that looks hopeless is not planned just to give its counts. */
const LARGE_PLAN = 500;
/** Every copy of a kept CTE gets the filters of all references, so its plan grows with the square of their number. */
const MOST_REFERENCES = 200;
/** A CTE that repeats less than this share of what the earlier changes end is not worth another edit. */
const LEAST_SHARE = 0.05;
/** Nor is one that repeats less than this share of the statement's work, if all sizes are known. */
const TRIFLE = 0.005;
const NEARLY = 0.8;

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

interface Candidate {
  readonly cte: CteDeclaration;
  /** Whether its finding is harmful; undefined once earlier changes have ended the finding. */
  readonly harms: boolean | undefined;
  /** At most this share of the statement's work goes if it is computed once. */
  readonly share: number;
}

/** Best first. `whole` is the work of the statement as written. */
function ranked(open: Iterable<CteDeclaration>, now: Version, whole: readonly number[], trial: Trial): Candidate[] {
  const still = flagged(now, trial);
  const candidates = Array.from(open, (cte) => {
    const repeated = zip(repeatedEffortOf(now.measurement, idsOf(cte, trial)), whole);
    return { cte, harms: still.get(cte), share: Math.max(...repeated.map(([part, all]) => part / (all || 1))) };
  });
  const reads = ({ cte }: Candidate, inner: CteDeclaration): boolean =>
    now.measurement.countsOf(inner.id).sites.some(({ runs }) =>
      runs.some(({ operator }) => {
        const ids = originOf(operator).map((entry) => entry.cte);
        return ids.indexOf(cte.id) > ids.indexOf(inner.id);
      }),
    );
  // Sharing a reader also ends much of what the CTEs below it repeat, so it goes first if it saves nearly as much.
  const rank = (own: Candidate): number =>
    candidates
      .filter(({ share, cte }) => share > own.share && own.share >= NEARLY * share && reads(own, cte))
      .reduce((most, { share }) => Math.max(most, share), own.share);
  const ranks = new Map(candidates.map((each) => [each, rank(each)]));
  return candidates
    .reverse()
    .sort((a, b) => Number(!!b.harms) - Number(!!a.harms) || (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0));
}

const hasSizes = ({ runs }: Measurement): boolean =>
  runs.every(({ operator }) => !tableOf(operator) || tableOf(operator)?.sizeInBytes !== undefined);

/** The answer for a candidate whose what-if could not change the advice. `ended` is the share that `given` saves. */
function foregone(
  { cte, harms, share }: Candidate,
  { measurement }: Version,
  given: readonly string[],
  ended: number,
  trial: Trial,
): WhatIf | undefined {
  const needless = (message: string): WhatIf => unplanned('MATERIALIZED', message, 'Not needed.');
  if (harms) return undefined;
  if (harms === undefined) return needless(`nothing is left to gain ${once(given)}`);
  if (share < LEAST_SHARE * ended) return needless(`little is left to gain ${once(given)}`);
  if (share < TRIFLE && hasSizes(measurement)) return needless("it could save only a trifle of the statement's work");
  if (expandedSize(measurement) < LARGE_PLAN) return undefined;
  const ids = idsOf(cte, trial);
  const sums = zip(repeatedEffortOf(measurement, ids), shuffleEffortOf(measurement, ids));
  const own = effortOf(measurement, ids);
  if (sums.every(([repeated, shuffle], index) => repeated - shuffle >= MARGIN * at(own, index))) return undefined;
  const message = 'shuffling its rows would cost about as much as the work that it repeats, or more';
  return unplanned('MATERIALIZED', given.length > 0 ? `${once(given)}, ${message}` : message);
}

const once = (given: readonly string[]): string => `once ${listed(given, 3)} ${given.length > 1 ? 'are' : 'is'} shared`;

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

  const affordable = Math.floor(OPERATORS_TO_REPLAN / expandedSize(written.measurement));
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
  const given: string[] = [];
  let [now, ended] = [written, 0];
  let queue = ranked(
    distinctBy(wanted.keys(), (cte) => (cte.view ? cte : placeOf(cte))),
    now,
    whole,
    trial,
  );
  for (let next = queue.shift(); next; next = queue.shift()) {
    const { cte, share } = next;
    const settled = foregone(next, now, given, ended, trial);
    if (settled) whatIfs.set(cte, settled);
    if (settled || !mayTry(cte)) continue;
    const { whatIf, changed } = sharing(cte, now, trial);
    const isOnTop = given.length > 0 && whatIf.scans;
    whatIfs.set(cte, isOnTop ? { ...whatIf, given: [...given], message: `${once(given)}, ${whatIf.message}` } : whatIf);
    if (!changed) continue;
    given.push(cte.name);
    [now, ended] = [changed, ended + share];
    queue = ranked(
      ctes.filter((other) => queue.some((each) => each.cte === other)),
      now,
      whole,
      trial,
    );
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
