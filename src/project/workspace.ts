import { resolve } from 'node:path';
import type { Survey } from '../infer/survey.js';
import { sqlCells } from '../parser/notebook.js';
import type { Result } from '../report/result.js';
import type { Definitions } from '../session/definitions/definitions.js';
import type { ExplainOptions } from '../session/environment.js';
import { errorResult } from '../session/failure.js';
import type { Session } from '../session/session.js';
import type { Treatment } from '../session/treatments.js';
import type { ModelEdits } from '../sources/dbt/model-code.js';
import { sum } from '../support/collections.js';
import type { Step } from '../syntax/script.js';
import type { Models, PreparedModel } from './dbt/models.js';
import { type Input, type Inputs, inputsOf } from './inputs.js';
import { Scripts } from './scripts.js';
import { buildSession, loadSchemas } from './session.js';
import type { ProjectSpec } from './spec.js';
import { tuneForLongRun } from './threads/tuning.js';

/** A file that has been read. Its statements are planned as its results are asked for. */
export interface OpenedFile {
  /** Absent when the file cannot be read. */
  readonly steps?: readonly Step[];
  readonly results: Iterable<Result>;
}

export function unreadable({ name, model }: Input, error: unknown): Result {
  const place = model ? { file: model.project.sourcePath(model.node), model: model.node.id } : { file: name };
  return { version: 1, ...place, error: errorResult(error) };
}

const SQL_CELLS: Pick<Scripts, 'stepsOf'> = {
  stepsOf: async (input) => sqlCells(input.read()).map((span) => ({ kind: 'sql', span })),
};

/** More SQL than this takes long enough for V8's baseline compiler to pay. */
const SHORT_RUN_CHARACTERS = 3000;

/** A project on the thread that opened it: the session that its options and schema describe, and its files. */
export class Workspace {
  /** Of the SQL that has been given to plan. */
  private characters = 0;

  private constructor(
    readonly session: Session,
    /** Without the schema's own files, where those were merely found in a folder. */
    readonly found: Inputs,
    /** With any of these, nothing should be explained: the plans would be for another schema than the one meant. */
    readonly schemaFailures: readonly Result[],
    private readonly scripts: Pick<Scripts, 'stepsOf'>,
    private readonly definitions: Definitions,
    private readonly models?: Models,
  ) {}

  static async open(spec: ProjectSpec): Promise<Workspace> {
    const found = await inputsOf(spec);
    // 0.1.0 took either --schema or dbt's catalog, and guessed nothing beside them.
    const given = spec.isolated && spec.schema.length === 0 ? found.catalogs : spec.schema;
    const session = await buildSession(spec, given.length > 0);
    const catalogs = spec.isolated ? [] : [...found.partialCatalogs, ...found.catalogs];
    const { schemaFiles, catalogNames, failures } = await loadSchemas(session, [...catalogs, ...given]);
    const inputs = found.inputs.filter((input) => !input.found || !schemaFiles.has(resolve(input.name)));
    const skipped = found.skipped.filter(({ file }) => !schemaFiles.has(resolve(file)));
    if (spec.isolated)
      return new Workspace(session, { ...found, inputs, skipped }, failures, SQL_CELLS, session.definitionsIn([]));
    const isWhole = spec.projectPaths.length === 0 || `${spec.projectPaths}` === `${spec.paths}`;
    const members = isWhole ? inputs : (await inputsOf({ paths: spec.projectPaths, exclude: spec.exclude })).inputs;
    const scripts = new Scripts(
      inputs,
      members.filter(({ name, model }) => !model && !schemaFiles.has(resolve(name))),
    );
    const definitions = session.definitionsIn(await scripts.defining());
    const dbt = inputs.some(({ model }) => model) ? await import('./dbt/models.js') : undefined;
    const models = dbt && new dbt.Models({ session, catalogNames });
    return new Workspace(session, { ...found, inputs, skipped }, failures, scripts, definitions, models);
  }

  /** Each file starts from the schema and the options. `edits` are tried on the project of a dbt model. */
  async explain(input: Input, options: ExplainOptions, edits?: ModelEdits): Promise<OpenedFile> {
    try {
      const model = this.prepared(input, edits);
      const steps = model?.steps ?? (await this.scripts.stepsOf(input));
      this.noteSize(steps);
      const results = (model?.session ?? this.session.fork()).run(
        steps,
        { ...options, file: input.name },
        this.definitions,
      );
      return { steps, results: model?.finish(results) ?? results };
    } catch (error) {
      return { results: [unreadable(input, error)] };
    }
  }

  async stepsOf(input: Input, edits?: ModelEdits): Promise<readonly Step[]> {
    return this.prepared(input, edits)?.steps ?? this.scripts.stepsOf(input);
  }

  /** As `explain`, with each statement given to `treatment`. */
  treat(input: Input, steps: readonly Step[], treatment: Treatment, edits?: ModelEdits): Iterable<Result> {
    const session = this.prepared(input, edits)?.session ?? this.session.fork();
    this.noteSize(steps);
    return session.treat(steps, treatment, input.name, this.definitions);
  }

  private noteSize(steps: readonly Step[]): void {
    this.characters += sum(steps.map(({ span }) => span.end - span.start));
    if (this.characters > SHORT_RUN_CHARACTERS) tuneForLongRun();
  }

  private prepared({ model }: Input, edits: ModelEdits | undefined): PreparedModel | undefined {
    return model && this.models?.prepare(model, edits);
  }

  /** Adds the file's queries to `survey`, and gives its failures. */
  async survey(input: Input, survey: Survey): Promise<Result[]> {
    try {
      return this.session.fork().survey(await this.scripts.stepsOf(input), survey, input.name, this.definitions);
    } catch (error) {
      return [unreadable(input, error)];
    }
  }
}
