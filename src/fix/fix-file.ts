// Edits one file, statement by statement.
import type { Workspace } from '../project/workspace.js';
import { placeText } from '../report/place.js';
import type { Result } from '../report/result.js';
import { distinctBy } from '../support/collections.js';
import type { Draft } from './draft.js';
import { type Naming, namingsFor } from './naming.js';
import { proofOf, proofOfNaming } from './proof.js';
import { conversionsFor, type Edit, type Refusal, sharingsFor } from './proposals.js';
import { Revision } from './revision.js';
import type { PlannedStatement } from './statements.js';

/** Edits that were made together, with the statement before and after them. */
export interface Change {
  readonly edits: readonly Edit[];
  /** What made the CTE that they share. */
  readonly naming?: Naming | undefined;
  readonly before: PlannedStatement;
  readonly after: PlannedStatement;
}

export interface FixedFile {
  readonly edited: Draft;
  readonly changes: readonly Change[];
  readonly refusals: readonly Refusal[];
  /** The statements that have no plan, and so were not looked at. */
  readonly failures: readonly Result[];
}

interface Step {
  readonly revision: Revision;
  readonly change: Change;
}

const isRefusal = (verdict: object): verdict is Refusal => 'reason' in verdict;

async function editing(from: Revision, index: number, edits: readonly Edit[]): Promise<Step | string> {
  const before = from.statement(index);
  const splices = edits.flatMap((edit) => edit.splices);
  const revision = await from.with(index, splices, proofOf(edits, before));
  if (typeof revision === 'string') return revision;
  return { revision, change: { edits, before, after: revision.statement(index) } };
}

/** A name alone saves nothing, so the new CTE is kept only if the report of the text that has it says to share it. */
async function nameAndShare(from: Revision, index: number, naming: Naming): Promise<Step | Refusal> {
  const refusal = (reason: string): Refusal => ({ name: naming.name, place: naming.place, reason });
  const before = from.statement(index);
  const named = await from.with(index, naming.splices, proofOfNaming(before));
  if (typeof named === 'string') return refusal(named);
  const verdict = sharingsFor(named.statement(index)).find(({ name }) => name === naming.cte);
  if (!verdict || isRefusal(verdict)) return refusal(verdict?.reason ?? 'one CTE in its place would save nothing');
  const step = await editing(named, index, [verdict]);
  return typeof step === 'string' ? refusal(step) : { ...step, change: { ...step.change, naming } };
}

/** The first change of a statement that can be proved, or else why none is made. */
async function improvement(from: Revision, index: number): Promise<Step | Refusal[]> {
  const statement = from.statement(index);
  const refusals: Refusal[] = [];
  const firstOf = async (attempts: readonly (readonly Edit[])[]): Promise<Step | undefined> => {
    for (const edits of attempts) {
      const step = await editing(from, index, edits);
      if (typeof step !== 'string') return step;
      if (edits.length === 1) refusals.push(...edits.map(({ name, place }) => ({ name, place, reason: step })));
    }
    return undefined;
  };
  const converted = await firstOf(conversionsFor(statement).map((edit) => [edit]));
  if (converted) return converted;
  // These come before sharing, after which a CTE is no longer the twin of anything.
  for (const naming of namingsFor(statement)) {
    const step = isRefusal(naming) ? naming : await nameAndShare(from, index, naming);
    if (!isRefusal(step)) return step;
    refusals.push(step);
  }
  const verdicts = sharingsFor(statement);
  const edits = verdicts.flatMap((verdict) => (isRefusal(verdict) ? [] : verdict));
  // The report chooses them as a set.
  const shared = await firstOf([...(edits.length > 1 ? [edits] : []), ...edits.map((edit) => [edit])]);
  const all = [...refusals, ...verdicts.filter(isRefusal)];
  return shared ?? distinctBy(all, ({ name, place }) => `${name} ${placeText(place)}`);
}

function hasWork(statement: PlannedStatement): boolean {
  return [conversionsFor, namingsFor, sharingsFor].some((proposals) => proposals(statement).length > 0);
}

export async function fixFile(workspace: Workspace, original: Draft): Promise<FixedFile> {
  const first = await Revision.open(workspace, original);
  const [changes, refusals]: [Change[], Refusal[]] = [[], []];
  let revision = first;
  for (const index of first.indexes) {
    if (!hasWork(revision.statement(index))) continue;
    if (revision !== first) revision = await revision.refreshed(index);
    // It goes on until nothing more can be proved, so that a second run finds nothing to do.
    let step = await improvement(revision, index);
    for (; !Array.isArray(step); step = await improvement(revision, index)) {
      revision = step.revision;
      changes.push(step.change);
    }
    refusals.push(...step);
  }
  return { edited: revision.draft, changes, refusals, failures: first.failures };
}
