// Edits one file, statement by statement. Each edit is made in the file's text, which is then read and planned again.
import type { Workspace } from '../project/workspace.js';
import { placeAt, placeText } from '../report/place.js';
import type { Result } from '../report/result.js';
import { distinctBy } from '../support/collections.js';
import { spanText } from '../support/source.js';
import type { Draft } from './draft.js';
import { placements } from './placement.js';
import { disproof, harmTo, scanCount } from './proof.js';
import { type Edit, proposalsFor, type Refusal } from './proposals.js';
import { spliced } from './splice.js';
import { type PlannedStatement, type Range, readVersion, type Version } from './statements.js';

/** Edits that were made together, with the statement before and after them. */
export interface Change {
  readonly edits: readonly Edit[];
  readonly before: PlannedStatement;
  readonly after: PlannedStatement;
}

export interface FixedFile {
  readonly original: Draft;
  readonly edited: Draft;
  readonly changes: readonly Change[];
  readonly refusals: readonly Refusal[];
  /** The statements that have no plan, and so were not looked at. */
  readonly failures: readonly Result[];
}

const NOT_SPELLED_OUT = 'its text is put together from parts, or is used more than once';

/** Later statements may read what this one defines. */
const hasReaders = ({ statement }: PlannedStatement): boolean =>
  statement.kind === 'CreateView' || statement.kind === 'CacheTable';

class FileFixer {
  readonly changes: Change[] = [];
  readonly refusals: Refusal[] = [];
  private readonly planned: Map<number, PlannedStatement>;
  private texts: readonly string[];

  constructor(
    private readonly workspace: Workspace,
    public draft: Draft,
    version: Version,
  ) {
    this.planned = new Map(version.planned);
    this.texts = version.spans.map(spanText);
  }

  /** Goes on until nothing more can be proved, so that a second run finds nothing to do. */
  async fix(index: number): Promise<void> {
    let statement = this.planned.get(index);
    // An earlier edit has moved it.
    if (statement && this.changes.length > 0 && proposalsFor(statement).attempts.length > 0)
      statement = (await this.read(this.draft, { first: index, last: index })).planned.get(index);
    while (statement) statement = await this.improve(index, statement);
  }

  private read(draft: Draft, range: Range): Promise<Version> {
    return readVersion(this.workspace, draft.input, range);
  }

  private async improve(index: number, before: PlannedStatement): Promise<PlannedStatement | undefined> {
    const { attempts, refusals } = proposalsFor(before);
    const failed: Refusal[] = [];
    for (const edits of attempts) {
      const after = await this.attempt(edits, index, before);
      if (typeof after !== 'string') {
        this.changes.push({ edits, before, after });
        return after;
      }
      if (edits.length === 1) failed.push(...edits.map(({ name, place }) => ({ name, place, reason: after })));
    }
    this.refusals.push(...distinctBy([...failed, ...refusals], ({ name, place }) => `${name} ${placeText(place)}`));
    return undefined;
  }

  /** Takes the edits if they hold, and gives the statement as it then is. Otherwise it gives the reason. */
  private async attempt(
    edits: readonly Edit[],
    index: number,
    before: PlannedStatement,
  ): Promise<PlannedStatement | string> {
    const { source, start, end } = before.span;
    const splices = edits.flatMap((edit) => edit.splices);
    const texts = this.texts.with(index, spliced(source.text, splices, start, end));
    for (const placed of placements(splices, source, this.draft.text)) {
      const draft = this.draft.with(placed);
      if (typeof draft === 'string') return draft;
      const version = await this.read(draft, { first: index, last: hasReaders(before) ? Infinity : index });
      // The file must now hold the SQL that was meant, and no other statement may have changed with it.
      if (version.spans.length !== texts.length || version.spans.some((span, at) => spanText(span) !== texts[at]))
        continue;
      const after = version.planned.get(index);
      if (!after) return `the statement would then fail${conditionAt(before, version)}`;
      const flaw =
        disproof(edits, before, after) ?? (hasReaders(before) ? this.harmToReaders(index, version) : undefined);
      if (flaw) return flaw;
      [this.draft, this.texts] = [draft, texts];
      for (const [at, statement] of version.planned) this.planned.set(at, statement);
      return after;
    }
    return NOT_SPELLED_OUT;
  }

  private harmToReaders(index: number, version: Version): string | undefined {
    for (const [at, before] of this.planned) {
      if (at <= index) continue;
      const after = version.planned.get(at);
      const reader = `the statement at ${placeText(placeAt(before.span))} reads it`;
      if (!after) return `${reader}, and would then fail${conditionAt(before, version)}`;
      const harm = harmTo(before, after) ?? (scanCount(after) > scanCount(before) ? 'would scan more' : undefined);
      if (harm) return `${reader}, and ${harm}`;
    }
    return undefined;
  }
}

/** No edit adds a line, so a statement is found again by its place. */
function conditionAt({ span }: PlannedStatement, { failures }: Version): string {
  const place = placeText(placeAt(span));
  const error = failures.find((failure) => placeText(failure) === place)?.error;
  return error ? ` with ${error.condition}` : '';
}

export async function fixFile(workspace: Workspace, original: Draft): Promise<FixedFile> {
  const version = await readVersion(workspace, original.input);
  const fixer = new FileFixer(workspace, original, version);
  for (const index of version.planned.keys()) await fixer.fix(index);
  const { draft: edited, changes, refusals } = fixer;
  return { original, edited, changes, refusals, failures: version.failures };
}
