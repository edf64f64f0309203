// Says how the copies of a CTE differ, with one clause for each group of copies that differ alike.
import { groupBy } from '../support/collections.js';
import type { Span } from '../support/source.js';
import { listed } from '../support/text.js';
import type { Copy } from './copies.js';
import { linesText } from './lines.js';
import { shown } from './traits.js';

const MOST_CLAUSES = 3;
const MOST_TRAITS = 3;

/** Something that one copy has and another lacks. */
export interface Difference {
  readonly copy: Copy;
  readonly trait: string;
  /** How to say it, if not as the trait. */
  readonly text?: string | undefined;
  /** Where the SQL has it. */
  readonly span?: Span | undefined;
}

export function differences(copies: readonly Copy[], traitsOf: (copy: Copy) => readonly string[]): Difference[] {
  const sets = copies.map((copy) => ({ copy, all: new Set(traitsOf(copy)) }));
  const isShared = (trait: string): boolean => sets.every(({ all }) => all.has(trait));
  return sets.flatMap(({ copy, all }) =>
    [...all].filter((trait) => !isShared(trait)).map((trait) => ({ copy, trait })),
  );
}

export const readersText = (copies: readonly Copy[]): string => linesText(copies.map(({ label }) => label));

/** `copies` reads like `the copy for line 3`. */
type Clause = (copies: string, traits: string, several: boolean) => string;

export const says =
  (verb: string, plural: string): Clause =>
  (copies, traits, several) =>
    `${copies} ${several ? plural : verb} ${traits}`;

export function contrast(found: readonly Difference[], clause: Clause, separator = '; '): string | undefined {
  const byCopy = Array.from(
    groupBy(found, ({ copy }) => copy),
    ([copy, own]) => ({
      copy,
      key: own.map(({ trait }) => trait).join(),
      traits: listed([...new Set(own.map(({ trait, text }) => text ?? shown(trait)))], MOST_TRAITS),
    }),
  );
  const groups = groupBy(byCopy, ({ traits }) => traits);
  const clauses = Array.from(groups, ([traits, alike]) => {
    const several = alike.length > 1;
    const subject = `the ${several ? 'copies' : 'copy'} for ${readersText(alike.map(({ copy }) => copy))}`;
    if (groups.size > 1) return clause(subject, traits, several);
    return new Set(alike.map(({ key }) => key)).size > 1
      ? `${clause(subject, traits, several)}, each in its own way`
      : clause(`only ${subject}`, traits, several);
  });
  if (clauses.length <= MOST_CLAUSES) return clauses.join(separator) || undefined;
  return `${clauses.slice(0, MOST_CLAUSES - 1).join(separator)}; ${clauses.length - MOST_CLAUSES + 1} more differ likewise`;
}

/** One for each copy, so that a few show every side. A copy whose difference is written nowhere gives its reference. */
export function spansOf(found: readonly Difference[]): Span[] {
  return [...groupBy(found, ({ copy }) => copy)].flatMap(
    ([copy, own]) => own.find(({ span }) => span)?.span ?? copy.reference ?? [],
  );
}
