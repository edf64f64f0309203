import type { Result, Workload } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import { STACK_OVERFLOW } from '../session/failure.js';
import { at } from '../support/collections.js';
import { oneLine } from '../support/text.js';
import { type ProjectFile, projectFile, type Skipped } from './project-file.js';
import type { ProjectSpec } from './spec.js';
import type { RankedFinding } from './summary.js';
import { type Surveyed, surveyProject } from './survey.js';
import { DeepWorker } from './threads/deep-worker.js';
import { Pace } from './threads/pace.js';
import type { Pool } from './threads/pool.js';
import { unreadable, Workspace } from './workspace.js';

export type { ProjectFile, Skipped };

const overflows = ({ error }: Result): boolean => error?.condition === STACK_OVERFLOW;

/** The files at some paths, whose results always come in the same order. */
export class Project {
  /** With any of these, nothing should be explained: the plans would be for another schema than the one meant. */
  schemaFailures: readonly Result[];
  private worker: DeepWorker | undefined;

  private constructor(
    private readonly spec: ProjectSpec,
    private readonly workspace: Workspace,
    private readonly openingMs: number,
  ) {
    this.schemaFailures = workspace.schemaFailures;
  }

  static async open(spec: ProjectSpec): Promise<Project> {
    const start = Date.now();
    const project = new Project(spec, await Workspace.open(spec), Date.now() - start);
    if (project.hasDeepSchema) project.schemaFailures = (await project.askWorker({ kind: 'schema' })).results;
    return project;
  }

  /** How many files may hold SQL. */
  get size(): number {
    return this.workspace.found.inputs.length;
  }

  get hasModels(): boolean {
    return this.workspace.found.inputs.some(({ model }) => model);
  }

  /** The folders that were named. */
  get folders(): readonly string[] {
    return this.workspace.found.folders;
  }

  /** What the search of those folders left out. */
  get skipped(): readonly Skipped[] {
    return this.workspace.found.skipped;
  }

  async *explain(options: ExplainOptions, progress: (text: string) => void): AsyncGenerator<ProjectFile> {
    const pace = new Pace(this.size, this.openingMs, this.spec.jobs);
    let pool: Pool | undefined;
    try {
      for (const [index, input] of this.workspace.found.inputs.entries()) {
        progress(`${index + 1}/${this.size} ${oneLine(input.name)}`);
        const threads = pace.threadsWorth(index);
        if (threads > 1) pool ??= await this.poolFrom(index, options);
        pool?.growTo(threads);
        yield await (pool?.fileAt(index) ?? this.fileAt(index, options));
      }
    } finally {
      pool?.close();
    }
  }

  /** Tries as a table each view and ephemeral model of dbt that the models' `workloads` show to be computed again. */
  async *tableAdvice(workloads: ReadonlyMap<string, readonly Workload[]>): AsyncGenerator<RankedFinding | undefined> {
    yield* (await import('./dbt/advice/tables.js')).tableAdvice(this.workspace, workloads);
  }

  /** The catalog that was loaded, then one guess for all that the files use and it lacks, as DDL. */
  async survey(): Promise<Surveyed> {
    const surveyed = await surveyProject(this.workspace);
    if (!surveyed.failures.some(overflows)) return surveyed;
    const { ddl = '', results } = await this.askWorker({ kind: 'survey' });
    return { ddl, failures: results };
  }

  private async fileAt(index: number, options: ExplainOptions): Promise<ProjectFile> {
    const file = await projectFile(this.workspace, index, options);
    return { ...file, results: this.deepening(file.results, index, options) };
  }

  private async poolFrom(first: number, options: ExplainOptions): Promise<Pool> {
    const { Pool } = await import('./threads/pool.js');
    const { found, session } = this.workspace;
    // All threads must see one clock. Stable text does not read it.
    const spec = options.stable ? this.spec : { ...this.spec, now: session.now };
    const names = found.inputs.map(({ name }) => name);
    return new Pool({ spec, options, names, plan: (index) => this.fileAt(index, options) }, first);
  }

  private get hasDeepSchema(): boolean {
    return this.workspace.schemaFailures.some(overflows);
  }

  private async askWorker(...job: Parameters<DeepWorker['ask']>): ReturnType<DeepWorker['ask']> {
    this.worker ??= new DeepWorker(this.spec);
    return this.worker.ask(...job);
  }

  /** From the first statement that overflows the stack, the file's results are those of the worker. */
  private async *deepening(results: Iterable<Result>, index: number, options: ExplainOptions): AsyncGenerator<Result> {
    let [given, isDeep] = [0, this.hasDeepSchema];
    for (const result of isDeep ? [] : results) {
      isDeep = overflows(result);
      if (isDeep) break;
      given++;
      yield result;
    }
    if (!isDeep) return;
    yield* await this.askWorker({ kind: 'explain', index, options }).then(
      (answer) => answer.results.slice(given),
      (error: unknown) => [unreadable(at(this.workspace.found.inputs, index), error)],
    );
  }
}
