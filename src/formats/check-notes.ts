// What a check found, as remarks on places in files.
import {
  type CheckRun,
  isFailure,
  isHeldToText,
  isOutOfDate,
  type Outcome,
  type PlacedChange,
} from '../golden/outcome.js';
import { findingText, placeOf } from '../report/place.js';
import type { FindingRule } from '../report/result.js';
import { groupBy } from '../support/collections.js';
import { isRespelled, isToldInBulk, meaning, toldOutcomes } from './check-text.js';

/** A table of unknown size ranks as if it had this many bytes: below those known to be large, above small ones. */
const UNKNOWN_BYTES = 2 ** 30;

/** The worst first. */
const KINDS = ['error', 'regression', 'finding', 'differs', 'missing', 'obsolete'] as const;

type About =
  | { readonly kind: 'finding'; readonly rule: FindingRule }
  | { readonly kind: Exclude<(typeof KINDS)[number], 'finding'> };

export type Note = About & {
  readonly bytes: number;
  readonly fails: boolean;
  readonly file: string;
  readonly cell?: number | undefined;
  readonly line?: number | undefined;
  readonly message: string;
};

function differenceNotes(outcome: Outcome, run: CheckRun): Note[] {
  const { file, golden = file, status, changes = [] } = outcome;
  if (!isOutOfDate(outcome) || isRespelled(outcome)) return [];
  const isFailing = isFailure(outcome, run);
  const kind = status === 'missing' || status === 'obsolete' ? status : 'differs';
  if (changes.length === 0)
    return [
      {
        kind,
        bytes: 0,
        fails: isFailing,
        file: status === 'obsolete' ? golden : file,
        line: 1,
        message: meaning(outcome),
      },
    ];
  const noteOf = (here: readonly PlacedChange[]): Note => {
    const costs = here.filter(({ regression }) => regression).map(({ bytes = UNKNOWN_BYTES }) => bytes);
    return {
      kind: costs.length > 0 ? 'regression' : kind,
      bytes: costs.reduce((most, bytes) => Math.max(most, bytes), 0),
      fails: isFailing && (costs.length > 0 || isHeldToText(outcome, run)),
      ...placeOf(here[0] ?? {}, outcome),
      message: (here[0]?.file ? `in ${file}: ` : '') + meaning({ ...outcome, changes: here }),
    };
  };
  return Array.from(groupBy(changes, ({ file, cell, line }) => `${file} ${cell} ${line}`).values(), noteOf);
}

export function notesOf(outcome: Outcome, run: CheckRun): Note[] {
  if (isToldInBulk(outcome)) return [];
  const faults = [...(outcome.errors ?? []), ...(outcome.findings ?? [])].map(
    (fault): Note => ({
      ...('rule' in fault ? { kind: 'finding', rule: fault.rule } : { kind: 'error' }),
      bytes: 0,
      fails: true,
      ...placeOf(fault, { file: outcome.file, line: 1 }),
      message: 'rule' in fault ? `${fault.rule}: ${findingText(fault)}` : `${fault.condition}: ${fault.message}`,
    }),
  );
  return [...differenceNotes(outcome, run), ...faults].sort(worstNoteFirst);
}

export function worstNoteFirst(a: Note, b: Note): number {
  return Number(b.fails) - Number(a.fails) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.bytes - a.bytes;
}

export function allNotes(run: CheckRun): Note[] {
  return toldOutcomes(run)
    .flatMap((outcome) => notesOf(outcome, run))
    .sort(worstNoteFirst);
}
