import type { Metastore } from '../catalog/metastore.js';
import { newTable } from '../catalog/new-table.js';
import type { TableFact } from '../catalog/table-facts.js';
import type { Survey } from '../infer/survey.js';
import type { Result } from '../report/result.js';
import { isRecord } from '../support/collections.js';
import { profileNamed } from '../support/releases/choose.js';
import { Settings } from '../support/settings/setting.js';
import type { Step } from '../syntax/script.js';
import {
  asBytes,
  asDescription,
  asNames,
  asTableName,
  asText,
  asValueText,
  demand,
  type GivenName,
  type TableSpec,
} from './arguments.js';
import { Cache } from './cache.js';
import { clockFor, newClock } from './clock.js';
import { withSetting } from './config.js';
import { Definitions, type ProjectScript } from './definitions/definitions.js';
import { EXPLAIN_MODES, type ExplainOptions, type SessionEnvironment } from './environment.js';
import { type Extension, Extensions, Injected } from './extensions.js';
import { LazyParts, type PartFactories, type PartReplacements } from './parts.js';
import { loadScript, ScriptRun, type Supersedes } from './script.js';
import { inheritedParts, standardParts } from './standard-parts.js';
import { explaining, surveying, type Treatment } from './treatments.js';
import { Placeholders } from './variables.js';

function stepsOf(text: string, name = '<sql>'): Step[] {
  asText('The SQL', text);
  return [{ kind: 'sql', span: { source: { name, text }, start: 0, end: text.length } }];
}

function requireOneOf(what: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) throw new TypeError(`There is no ${what} '${name}'. There are: ${known.join(', ')}.`);
}

/** What a session and its clones are made from. */
interface Recipe {
  readonly standard: PartFactories;
  readonly replacements: PartReplacements;
}

/** A Spark session without Spark: settings, a catalog, and the pipeline that plans statements against them. */
export class Session extends LazyParts {
  private readonly environment: SessionEnvironment;

  /** Use `Session.builder()`. */
  constructor(
    private readonly recipe: Recipe,
    environment: Omit<SessionEnvironment, 'parts' | 'fork'>,
    factories = recipe.standard,
    replacements = recipe.replacements,
  ) {
    super(factories, replacements);
    this.environment = { ...environment, parts: this, fork: () => this.fork().environment };
  }

  static builder(): SessionBuilder {
    return new SessionBuilder();
  }

  /** The moment that `current_date()` sees. */
  get now(): Date {
    return new Date(Number(this.environment.clock.now / 1000n));
  }

  /** Runs every statement. There is one result for each that has a plan or fails; bad SQL never throws. */
  explain(sql: string, options: ExplainOptions = {}): Result[] {
    demand(isRecord(options), 'The options', "an object such as { mode: 'formatted' }", options);
    return [...this.run(stepsOf(sql, options.file), options)];
  }

  /** What the files of a project define, for `run`. Each file starts from this session. */
  definitionsIn(scripts: readonly ProjectScript[]): Definitions {
    return new Definitions(scripts, this.environment);
  }

  /** As `explain`, for what a reader found in a file. Each statement runs when its result is asked for. */
  run(steps: readonly Step[], options: ExplainOptions = {}, definitions = this.definitionsIn([])): Iterable<Result> {
    if (options.mode) requireOneOf('EXPLAIN mode', options.mode, EXPLAIN_MODES);
    const environment = { ...this.environment, clock: clockFor(this.environment.clock, options) };
    return new ScriptRun(options.file ?? '', environment, definitions).results(steps, explaining(options));
  }

  /** As `run`, with each statement given to `treatment` in place of being explained. */
  treat(steps: readonly Step[], treatment: Treatment, file: string, definitions: Definitions): Iterable<Result> {
    return new ScriptRun(file, this.environment, definitions).results(steps, treatment);
  }

  /** Runs the statements of a schema without explaining them, and returns the failures. Views are checked when used. */
  loadSchema(sql: string, file?: string): Result[] {
    return this.load(stepsOf(sql, file));
  }

  /** As `loadSchema`, for what a reader found in a file. */
  load(steps: readonly Step[], supersedes?: Supersedes): Result[] {
    return [...loadScript(steps, this.environment, supersedes)];
  }

  /** Runs the statements, and adds their queries to `survey` in place of planning them. Returns the failures. */
  survey(steps: readonly Step[], survey: Survey, file = '', definitions = this.definitionsIn([])): Result[] {
    return [...this.treat(steps, surveying(survey), file, definitions)];
  }

  /** The sizes and partition columns that were stated. */
  get facts(): readonly TableFact[] {
    return this.environment.facts;
  }

  /** Adds or replaces a table. */
  addTable(spec: TableSpec): void {
    this.catalog.addTable(newTable(asDescription(spec)));
  }

  /** A session with copies of the settings, temporary views and registries. Permanent tables and the cache are shared. */
  clone(): Session {
    return this.derive(this.catalog.metastore, this.environment.cache);
  }

  /** Like `clone`, but sharing nothing: tables that one creates or drops stay unknown to the other. */
  fork(): Session {
    return this.derive(this.catalog.metastore.copy(), this.environment.cache.copy());
  }

  /** A fork that guesses what its catalog lacks. */
  guessingFork(): Session {
    return this.derive(this.catalog.metastore.copy(), this.environment.cache.copy(), true);
  }

  private derive(metastore: Metastore, cache: Cache, infers = this.environment.infers): Session {
    const environment = { ...this.environment, cache, infers, placeholders: this.environment.placeholders.copy() };
    // Parts that hold state are copied as they are, replaced or not. The others are made afresh.
    const { parser, analyzer, optimizer, planner, udf } = this.recipe.replacements;
    const factories = inheritedParts(this.recipe.standard, this, metastore);
    return new Session(this.recipe, environment, factories, { parser, analyzer, optimizer, planner, udf });
  }
}

export class SessionBuilder {
  private settings = new Settings();
  private clockOptions: ExplainOptions = {};
  private readonly variables = new Map<string, string>();
  private readonly facts: TableFact[] = [];
  private readonly extensions: [name: string, extension: Extension][] = [];
  private replacements: PartReplacements = {};
  private infers = false;
  private moment: Date | undefined;

  /** The Spark to plan as, such as `3.5`. An unknown one throws. */
  spark(version: string): this {
    this.settings = new Settings(this.settings.entries, profileNamed(asText('The version of Spark', version)));
    return this;
  }

  /** A Spark setting. A value that does not suit a known setting throws. */
  config(key: string, value: string | number | boolean): this {
    this.settings = withSetting(this.settings, key, value);
    return this;
  }

  /** Fills `${name}` and `:name`. */
  variable(name: string, value: string | number | bigint | boolean): this {
    this.variables.set(asText('The name of a variable', name), asValueText(`The value of ${name}`, value));
    return this;
  }

  /** States a table's size, over what the schema says. */
  size(table: GivenName, bytes: number | bigint): this {
    this.facts.push({ table: asTableName(table), sizeInBytes: asBytes(bytes) });
    return this;
  }

  partitionedBy(table: GivenName, columns: readonly string[]): this {
    this.facts.push({ table: asTableName(table), partitionColumns: asNames('The partition columns', columns) });
    return this;
  }

  /** Guesses the tables and functions that the catalog lacks. */
  infer(enabled = true): this {
    this.infers = enabled;
    return this;
  }

  /** The moment that `current_date()` sees. Without this, it is when the session is built. */
  now(moment: Date): this {
    demand(Number.isFinite(moment?.getTime?.()), 'The clock', 'a valid Date', moment);
    this.moment = moment;
    return this;
  }

  /** Has a schema's statements, too, see the clock as `stable` text does. */
  steadyClock(foldClock: boolean): this {
    this.clockOptions = { stable: true, foldClock };
    return this;
  }

  /** `name` identifies the extension when it fails. */
  withExtensions(extension: Extension, name?: string): this {
    demand(typeof extension === 'function', 'An extension', 'a function', extension);
    this.extensions.push([name ?? (extension.name || `number ${this.extensions.length + 1}`), extension]);
    return this;
  }

  /** Puts other parts in the place of standard ones. */
  withParts(replacements: PartReplacements): this {
    for (const [name, make] of Object.entries(replacements)) {
      demand(
        make === undefined || typeof make === 'function',
        `The replacement for ${name}`,
        'a function that makes the part',
        make,
      );
    }
    this.replacements = { ...this.replacements, ...replacements };
    return this;
  }

  build(): Session {
    const injected = new Injected();
    const standard = standardParts(this.settings, injected);
    for (const name of Object.keys(this.replacements)) requireOneOf('part', name, Object.keys(standard));
    for (const [name, extension] of this.extensions) new Extensions(injected, name).apply(extension);
    return new Session(
      { standard, replacements: this.replacements },
      {
        placeholders: new Placeholders(new Map(this.variables)),
        cache: new Cache(),
        facts: [...this.facts],
        infers: this.infers,
        clock: clockFor(newClock(this.moment), this.clockOptions),
      },
    );
  }
}
