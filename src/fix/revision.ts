// A file's text with the plans of its statements. An edit is made in that text, which is then read and planned again.
import { tokensOf } from '../parser/split.js';
import type { Workspace } from '../project/workspace.js';
import { placeAt, placeText } from '../report/place.js';
import type { Result } from '../report/result.js';
import { at } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { type Span, spanText } from '../support/source.js';
import type { Draft } from './draft.js';
import type { Proof } from './proof.js';
import { type Splice, spliced } from './splice.js';
import { type PlannedStatement, readVersion, type Target, type Version } from './statements.js';

/** Later statements may read what this one defines. */
const hasReaders = ({ statement }: PlannedStatement): boolean =>
  statement.kind === 'CreateView' || statement.kind === 'CacheTable';

/** All such bytes read as U+FFFD. So two copies may only seem equal, and a value that is written again would be another. */
function restsOnLostBytes(splice: Splice, { source }: Span): boolean {
  const written = splice.parts.filter((part) => typeof part === 'string');
  const replaced = tokensOf({ ...splice, source }).map(({ text }) => text);
  return [...written, ...replaced].some((text) => text.includes('\ufffd'));
}

function failureText(index: number, { spans, failures }: Version): string {
  const place = placeText(placeAt(at(spans, index)));
  const error = (failures.find((failure) => placeText(failure) === place) ?? failures.at(-1))?.error;
  return `would then fail${error ? ` with ${error.condition}` : ''}`;
}

function harmTo(earlier: Version, later: Version, proof: Proof): string | undefined {
  for (const [position, before] of earlier.planned) {
    const after = later.planned.get(position);
    const harm = after ? proof.harmToReader(before, after) : `that ${failureText(position, later)}`;
    if (harm) return `the statement at ${placeText(placeAt(before.span))} reads it, and ${harm}`;
  }
  return undefined;
}

export class Revision {
  private constructor(
    private readonly workspace: Workspace,
    readonly draft: Draft,
    /** A statement that was not planned again still has the spans of an earlier text. */
    private readonly version: Version,
  ) {}

  static async open(workspace: Workspace, draft: Draft): Promise<Revision> {
    return new Revision(workspace, draft, await readVersion(workspace, draft));
  }

  /** Of the statements that have a plan. */
  get indexes(): number[] {
    return [...this.version.planned.keys()];
  }

  get failures(): readonly Result[] {
    return this.version.failures;
  }

  statement(index: number): PlannedStatement {
    const statement = this.version.planned.get(index);
    if (!statement) throw internalError(`Statement ${index + 1} of ${this.draft.file.name} has lost its plan.`);
    return statement;
  }

  /** With the spans of one statement brought up to date. */
  async refreshed(index: number): Promise<Revision> {
    const { workspace, draft } = this;
    return this.next(draft, await readVersion(workspace, draft, { first: index, last: index }));
  }

  /** With splices made in one statement, unless that is not possible or the proof fails. Then it gives the reason. */
  async with(index: number, splices: readonly Splice[], proof: Proof): Promise<Revision | string> {
    const before = this.statement(index);
    const { span } = before;
    if (before.query.span.source !== span.source) return 'it is written in a string that the statement runs';
    if (splices.some((splice) => restsOnLostBytes(splice, span)))
      return 'it has a name or value that is not UTF-8, so what that is cannot be told';
    const texts = this.version.spans.map(spanText).with(index, spliced(span.source.text, splices, span));
    const drafts = this.draft.with(splices, span.source);
    if (typeof drafts === 'string') return drafts;
    for (const draft of drafts) {
      const version = await readVersion(this.workspace, draft, { first: index, last: index });
      // The file must now hold the SQL that was meant, and no other statement may have changed with it.
      const { spans, planned } = version;
      if (spans.length !== texts.length || spans.some((each, position) => spanText(each) !== texts[position])) continue;
      const after = planned.get(index);
      if (!after) return `the statement ${failureText(index, version)}`;
      return proof.flawOf(after) ?? (await this.harmToReaders(index, draft, proof)) ?? this.next(draft, version);
    }
    return 'its text is put together from parts, or is used more than once';
  }

  private next(draft: Draft, version: Version): Revision {
    const planned = new Map([...this.version.planned, ...version.planned]);
    return new Revision(this.workspace, draft, { ...version, planned });
  }

  private async harmToReaders(index: number, draft: Draft, proof: Proof): Promise<string | undefined> {
    const later = hasReaders(this.statement(index)) ? [{ first: index + 1, target: (of: Draft): Target => of }] : [];
    const elsewhere = (draft.readers ?? []).map((input) => ({
      first: 0,
      target: ({ edits }: Draft): Target => ({ input, edits }),
    }));
    for (const { first, target } of [...later, ...elsewhere]) {
      const versionOf = (of: Draft): Promise<Version> =>
        readVersion(this.workspace, target(of), { first, last: Infinity });
      const before = await versionOf(this.draft);
      const failure = first === 0 ? before.failures[0] : undefined;
      if (failure) return `the statement at ${placeText(failure)} reads it, and has no plan to prove it by`;
      const harm = harmTo(before, await versionOf(draft), proof);
      if (harm) return harm;
    }
    return undefined;
  }
}
