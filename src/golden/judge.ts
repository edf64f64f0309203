// The outcome of one SQL file, and what --update would write for it.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { FINDING_RULES } from '../report/result.js';
import { TAKEN } from '../session/definitions/borrowing.js';
import { withoutRunStamps } from '../sources/dbt/run-stamps.js';
import { readSource } from '../sources/text-file.js';
import { SqlError } from '../support/errors.js';
import { compare } from './compare.js';
import { buildChanges, otherBuild } from './dbt/builds.js';
import { factsById } from './dbt/identities.js';
import { builtSizes } from './dbt/stored-sizes.js';
import { FORMAT, type Golden, goldenText, headerText } from './format.js';
import { type Circumstances, compareWithFormat1 } from './format-1.js';
import { type GoldenSet, rootOf, slashed } from './golden-set.js';
import { failed, type Outcome } from './outcome.js';
import type { PlannedFile } from './planned-file.js';
import { attempt, isGone, readStored, type Stored } from './store.js';

/** Finding a diff takes time quadratic in its length, and nobody reads one this long. */
const MAX_CHANGED_LINES = 2000;
const CONFLICT_MARKER = /^(<{7}|>{7})( |$)/m;

export interface Verdict {
  readonly outcome: Outcome;
  /** The new text of its golden file, when that is not what the file holds. */
  readonly text?: string | undefined;
  /** Where that text goes, when the golden file is to move. */
  readonly movesTo?: string | undefined;
}

export class Judge {
  constructor(
    private readonly set: GoldenSet,
    private readonly update: boolean,
    /** Tables that the schema lacks are guessed. */
    private readonly guesses: boolean,
    /** Where definitions were looked for. Empty when a config file says where. */
    private readonly project: readonly string[],
    private readonly spark: string,
  ) {}

  /** Undefined for a file with neither a query nor a golden file. */
  verdictOn(planned: PlannedFile): Verdict | undefined {
    const { file, statements, errors } = planned;
    const golden = this.set.goldenOf(file);
    const stored = readStored(golden);
    const rival = stored && this.set.rivalOf(file, golden, stored);
    // Whether a file with no query once had one is not for another file's golden to say.
    if (statements.length + errors.length === 0 && (!stored || rival)) return undefined;
    if (rival && this.update) {
      const advice = 'Give each project or set a golden folder of its own.';
      throw new SqlError('GOLDEN_FILE_CONFLICT', `${golden} is the golden file of ${rival}, not of ${file}. ${advice}`);
    }
    if (stored && !this.update && CONFLICT_MARKER.test(stored.text))
      throw new SqlError('INVALID_GOLDEN_FILE', `${golden} holds a merge conflict. Resolve it, or run check --update.`);
    if (errors.length > 0)
      return { outcome: { ...failed(file, errors), ...(stored && this.despiteErrors(stored, planned)) } };
    const kept = stored && !CONFLICT_MARKER.test(stored.text) && otherBuild(stored, planned);
    if (kept) return { outcome: { version: 1, file, golden, ...kept } };
    const comparison = stored ? this.against(stored, golden, planned) : { status: 'missing' as const };
    const outcome: Outcome = { version: 1, file, golden, ...comparison };
    const destination = this.set.destinationOf(file, golden, stored);
    if (destination === golden) return { outcome, text: this.textFor(planned, golden, stored) };
    return { outcome, text: this.textFor(planned, destination, undefined), movesTo: destination };
  }

  /** The golden file of `file`, if it has one that opens. */
  readableFor(file: string): Golden | undefined {
    const stored = attempt(() => readStored(this.set.goldenOf(file)));
    return stored && this.byId(stored, file);
  }

  /** It may be older than a table's place in the dbt project, or than ids. */
  private byId(stored: Golden, file: string): Golden {
    const manifest = this.set.dbt.at(file)?.project?.manifest;
    return { ...stored, statements: stored.statements.map((facts) => factsById(facts, manifest)) };
  }

  /** In an upgrade, a statement that stops working must not hide another that does more work. */
  private despiteErrors(stored: Golden, { file, statements }: PlannedFile): Pick<Outcome, 'spark' | 'changes'> {
    if (stored.spark === this.spark) return {};
    const { changes = [] } =
      statements.length > 0 && stored.format > 1 ? compare(this.byId(stored, file), statements) : {};
    const worse = changes.filter(({ regression }) => regression);
    return { spark: stored.spark, ...(worse.length > 0 && { changes: worse }) };
  }

  /** The part of an outcome that says how `planned` differs from the golden file at `path`. */
  against(golden: Golden, path: string, planned: PlannedFile): Omit<Outcome, 'version' | 'file'> {
    const { file, statements, materialized, isFullBuild } = planned;
    const [stored, rebuilt] = [this.byId(golden, file), buildChanges(golden, planned)];
    const { excuse, ...comparison } =
      stored.format === 1 && statements.length > 0
        ? compareWithFormat1(stored, statements, this.circumstancesOf(file))
        : compare(stored, statements);
    const [matches, changes] = [comparison.matches && rebuilt.length === 0, [...rebuilt, ...comparison.changes]];
    const isUpgrade = stored.spark !== this.spark;
    const notes = {
      ...(isUpgrade && { spark: stored.spark }),
      ...(stored.format < FORMAT && { format: stored.format }),
      ...(excuse && { excuse }),
    };
    if (matches) return { status: 'match', ...notes, ...(changes.length > 0 && { changes }) };
    if (isUpgrade) return { status: 'differs', ...notes, changes };
    const build = rebuilt.length > 0 && { materialized, isFullBuild };
    const [before, after] = [goldenText(stored), goldenText({ ...stored, ...build, statements })];
    const diff = createTwoFilesPatch(path, this.set.nameOf(file), before, after, undefined, undefined, {
      maxEditLength: MAX_CHANGED_LINES,
      headerOptions: FILE_HEADERS_ONLY,
    });
    return { status: 'differs', ...notes, changes, diff };
  }

  private circumstancesOf(file: string): Circumstances {
    const compiled = this.set.dbt.at(file);
    const source = compiled && isGone(file) ? { name: file, text: compiled.code ?? '' } : readSource(file);
    const hasRunStamps = compiled !== undefined && withoutRunStamps(source, compiled).text !== source.text;
    return { guesses: this.guesses, hasRunStamps, sql: source.text };
  }

  private textFor(planned: PlannedFile, path: string, stored: Stored | undefined): string | undefined {
    const { file, statements, assumptions, materialized, isFullBuild } = planned;
    const owner = this.set.ownerFor(file, path, stored?.owner);
    const isReadable = stored?.format === FORMAT && !CONFLICT_MARKER.test(stored.text);
    const comparison = isReadable ? compare(stored, statements) : undefined;
    const holds = isReadable && comparison?.matches;
    const searched = assumptions.some((message) => message.startsWith(TAKEN)) ? this.project : [];
    const golden: Golden = {
      format: FORMAT,
      owner,
      project:
        holds && owner === stored.owner
          ? stored.project
          : searched.map((folder) => slashed(rootOf(path, owner), folder)),
      model: this.set.dbt.at(file)?.node?.id ?? stored?.model,
      materialized,
      isFullBuild,
      // Tables grow every day, so sizes alone rewrite no file.
      sizes: new Map([...builtSizes(planned), ...((holds && stored.sizes) || [])]),
      spark: this.spark,
      rules: FINDING_RULES,
      statements,
    };
    const isCurrent = holds && comparison.changes.length === 0 && headerText(stored) === headerText(golden);
    return isCurrent ? undefined : goldenText(golden);
  }
}
