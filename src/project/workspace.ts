import { resolve } from 'node:path';
import type { Survey } from '../infer/survey.js';
import { sqlCells } from '../parser/notebook.js';
import type { Result } from '../report/result.js';
import type { Definitions } from '../session/definitions/definitions.js';
import type { ExplainOptions } from '../session/environment.js';
import { errorResult } from '../session/failure.js';
import type { Session } from '../session/session.js';
import type { Treatment } from '../session/treatments.js';
import type { Step } from '../syntax/script.js';
import { type Input, type Inputs, inputsOf } from './inputs.js';
import { Scripts } from './scripts.js';
import { buildSession, loadSchemas } from './session.js';
import type { ProjectSpec } from './spec.js';

/** A file that has been read. Its statements are planned as its results are asked for. */
export interface OpenedFile {
  /** Absent when the file cannot be read. */
  readonly steps?: readonly Step[];
  readonly results: Iterable<Result>;
}

export function unreadable({ name }: Input, error: unknown): Result {
  return { version: 1, file: name, error: errorResult(error) };
}

const SQL_CELLS: Pick<Scripts, 'stepsOf'> = {
  stepsOf: async (input) => sqlCells(input.read()).map((span) => ({ kind: 'sql', span })),
};

/** A project on the thread that opened it: the session that its options and schema describe, and its files. */
export class Workspace {
  private constructor(
    readonly session: Session,
    /** Without the schema's own files, where those were merely found in a folder. */
    readonly found: Inputs,
    /** With any of these, nothing should be explained: the plans would be for another schema than the one meant. */
    readonly schemaFailures: readonly Result[],
    private readonly scripts: Pick<Scripts, 'stepsOf'>,
    private readonly definitions: Definitions,
  ) {}

  static async open(spec: ProjectSpec): Promise<Workspace> {
    const found = await inputsOf(spec);
    const schema = spec.schema.length > 0 ? spec.schema : found.catalogs;
    const session = await buildSession(spec, schema.length > 0);
    const { schemaFiles, failures } = await loadSchemas(session, [
      ...(spec.isolated ? [] : found.partialCatalogs),
      ...schema,
    ]);
    const inputs = found.inputs.filter((input) => !input.found || !schemaFiles.has(resolve(input.name)));
    const skipped = found.skipped.filter(({ file }) => !schemaFiles.has(resolve(file)));
    if (spec.isolated)
      return new Workspace(session, { ...found, inputs, skipped }, failures, SQL_CELLS, session.definitionsIn([]));
    const isWhole = spec.projectPaths.length === 0 || `${spec.projectPaths}` === `${spec.paths}`;
    const members = isWhole ? inputs : (await inputsOf({ paths: spec.projectPaths, exclude: spec.exclude })).inputs;
    const scripts = new Scripts(
      inputs,
      members.filter(({ name }) => !schemaFiles.has(resolve(name))),
    );
    const definitions = session.definitionsIn(await scripts.defining());
    return new Workspace(session, { ...found, inputs, skipped }, failures, scripts, definitions);
  }

  /** Each file starts from the schema and the options. */
  async explain(input: Input, options: ExplainOptions): Promise<OpenedFile> {
    try {
      const steps = await this.scripts.stepsOf(input);
      return { steps, results: this.session.fork().run(steps, { ...options, file: input.name }, this.definitions) };
    } catch (error) {
      return { results: [unreadable(input, error)] };
    }
  }

  stepsOf(input: Input): Promise<readonly Step[]> {
    return this.scripts.stepsOf(input);
  }

  /** As `explain`, with each statement given to `treatment`. */
  treat(input: Input, steps: readonly Step[], treatment: Treatment): Iterable<Result> {
    return this.session.fork().treat(steps, treatment, input.name, this.definitions);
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
