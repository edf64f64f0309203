// Which views and ephemeral models are worth building as tables. Each is tried by planning it as one and planning its
// readers again, the most promising first, and on top of those that were recommended.
import type { Table } from '../../../ir/table.js';
import { tableName } from '../../../report/executed.js';
import { sizeOfTables } from '../../../report/sizes.js';
import { type MeasuredQuery, measuring } from '../../../session/measure-query.js';
import type { DbtNode } from '../../../sources/dbt/manifest.js';
import type { ModelEdits } from '../../../sources/dbt/model-code.js';
import { isExpanded } from '../../../sources/dbt/project.js';
import { compareText, groupBy, sum } from '../../../support/collections.js';
import { SqlError } from '../../../support/errors.js';
import { spanText } from '../../../support/source.js';
import { counted, listed, times } from '../../../support/text.js';
import type { RankedFinding } from '../../summary.js';
import type { Workspace } from '../../workspace.js';
import type { Model } from '../models.js';
import type { Use, Uses } from './uses.js';
import { type Build, buildOf, type Workload, workloadOf } from './workload.js';

/** Below this, what a table saves is less than the time that it takes to create one. */
const LEAST_BYTES = 100 * 2 ** 20;
/** The table must save this share of the work of its readers. */
const LEAST_SHARE = 0.05;
/** A model that reads again less than this share of what its readers read is not tried. */
const LEAST_READ_SHARE = 0.02;
/** What writing a byte to a table costs, where scanning it costs 1. */
const WRITE = 3;
/** The trials take at most two plans for each model of the run, or this many. */
const PLANS_ALLOWED = 200;
const MOST_NAMES = 3;

interface Candidate {
  readonly model: Model;
  readonly file: string;
  readonly use: Use;
}

type Workloads = ReadonlyMap<DbtNode, Workload>;

const scansIn = (workloads: Workloads): Table[] => [...workloads.values()].flatMap(({ scans }) => scans);

/** The scans that the readers no longer make, less those of the build. Undefined if a table is scanned more often. */
function sparedScans(before: Workloads, after: Workloads, build: Build): Table[] | undefined {
  const left = groupBy(scansIn(before), tableName);
  const ofOtherTables = scansIn(after).filter((table) => left.has(tableName(table)));
  const isCovered = [...ofOtherTables, ...build.scans].every((table) => left.get(tableName(table))?.pop());
  return isCovered ? [...left.values()].flat() : undefined;
}

function pays(before: Workloads, after: Workloads, build: Build): boolean {
  return build.efforts.every((effort, index) => {
    const [old = 0, now = 0] = [before, after].map((all) =>
      sum(Array.from(all.values(), ({ efforts }) => efforts[index] ?? 0)),
    );
    return now + effort + WRITE * build.bytes <= old * (1 - LEAST_SHARE);
  });
}

function remedyFor({ project, node }: Model): string {
  if (project.isOwn(node)) return `Set materialized='table' in its config.`;
  return `In dbt_project.yml, set +materialized: table under models: ${node.fqn.join(': ')}.`;
}

class Trials {
  /** All that is recommended so far. */
  private edits: ModelEdits = new Map();
  /** Under those edits. Undefined for a model that fails. */
  private readonly workloads = new Map<DbtNode, Workload | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private plansLeft: number,
  ) {}

  async tryTable({ model, file, use }: Candidate): Promise<RankedFinding | undefined> {
    const { project, node } = model;
    const readers = project.readersOf(node).filter(({ id }) => use.readers.has(id) || this.edits.has(id));
    const build = this.plansLeft >= 2 * readers.length ? await this.build(model) : undefined;
    const before = build && (await this.present(model, readers, file));
    const runs = [...(before ?? [])].map(([reader, { computes }]) => ({ reader, count: computes.get(file) ?? 0 }));
    const computing = runs.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
    const computed = sum(computing.map(({ count }) => count));
    if (!build || !before || computed < 2) return undefined;

    const edits = this.withTable(node, BigInt(Math.ceil(build.bytes)));
    const after = new Map<DbtNode, Workload>();
    for (const reader of before.keys()) {
      const workload = await this.workload({ ...model, node: reader }, edits);
      if (!workload) return undefined;
      after.set(reader, workload);
    }
    const spared = sparedScans(before, after, build) ?? [];
    const size = sizeOfTables(spared);
    if (spared.length === 0 || (size.bytes ?? Infinity) < LEAST_BYTES || !pays(before, after, build)) return undefined;

    const names = computing.map(({ reader }) => reader.name);
    const given = computing.filter(({ reader }) => this.edits.has(reader.id)).map(({ reader }) => reader.name);
    const once =
      given.length > 0 ? `once ${listed(given, MOST_NAMES)} ${given.length > 1 ? 'are tables' : 'is a table'}, ` : '';
    const who = `${counted(names.length, 'model')} ${names.length > 1 ? 'compute' : 'computes'}`;
    this.edits = edits;
    for (const [one, workload] of after.set(node, build)) this.workloads.set(one, workload);
    return {
      file,
      line: build.line,
      rule: 'recomputed',
      model: node.id,
      view: node.name,
      ...size,
      extraScans: spared.length,
      statements: names.length,
      advice: `build this ${node.materialized === 'view' ? 'view' : 'ephemeral model'} as a table`,
      message: `${once}${who} it ${times(computed)}: ${listed(names, MOST_NAMES)}`,
      remedy: remedyFor(model),
    };
  }

  private withTable({ id }: DbtNode, sizeInBytes?: bigint): ModelEdits {
    return new Map(this.edits).set(id, { materialized: 'table', sizeInBytes });
  }

  private async build(model: Model): Promise<Build | undefined> {
    const queries = await this.measure(model, this.withTable(model.node));
    // The others are those of its hooks.
    const own = queries?.find(({ statement }) => spanText(statement).startsWith(`create table ${model.node.relation}`));
    return own && buildOf(own);
  }

  /** Of the readers that still hold the SQL of `file`. Undefined if one of them fails. */
  private async present(model: Model, readers: readonly DbtNode[], file: string): Promise<Workloads | undefined> {
    const found = new Map<DbtNode, Workload>();
    for (const node of readers) {
      if (!this.workloads.has(node)) this.workloads.set(node, await this.workload({ ...model, node }, this.edits));
      const workload = this.workloads.get(node);
      if (!workload) return undefined;
      if (workload.computes.has(file)) found.set(node, workload);
    }
    return found;
  }

  private async workload(model: Model, edits: ModelEdits): Promise<Workload | undefined> {
    this.plansLeft--;
    const queries = await this.measure(model, edits);
    return queries && workloadOf(queries);
  }

  private async measure(model: Model, edits: ModelEdits): Promise<MeasuredQuery[] | undefined> {
    const { project, node } = model;
    const input = { name: project.compiledPath(node), model, read: () => model.read(node) };
    const queries: MeasuredQuery[] = [];
    try {
      const steps = await this.workspace.stepsOf(input, edits);
      const [failure] = this.workspace.treat(input, steps, measuring(queries), edits);
      return failure ? undefined : queries;
    } catch (error) {
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  }
}

function candidatesIn({ found }: Workspace, { byFile }: Uses): Candidate[] {
  const projects = new Map(found.inputs.flatMap(({ model }) => (model ? [[model.project, model] as const] : [])));
  const avoidable = ({ bytes, computed }: Use): number => bytes - bytes / computed;
  return [...projects]
    .flatMap(([project, model]) =>
      [...project.manifest.nodes.values()].filter(isExpanded).flatMap((node) => {
        const file = project.sourcePath(node);
        const use = byFile.get(file);
        const least = Math.max(LEAST_BYTES, LEAST_READ_SHARE * (use?.readersBytes ?? 0));
        const isWorthTrying = use && avoidable(use) >= least && project.isCompiled(node);
        return isWorthTrying ? { model: { ...model, node }, file, use } : [];
      }),
    )
    .sort((a, b) => avoidable(b.use) - avoidable(a.use) || compareText(a.file, b.file));
}

/** Yields after each trial, so that the run can be interrupted: a finding, or undefined where a table would not pay. */
export async function* tableAdvice(workspace: Workspace, uses: Uses): AsyncGenerator<RankedFinding | undefined> {
  const trials = new Trials(workspace, Math.max(PLANS_ALLOWED, 2 * workspace.found.inputs.length));
  for (const candidate of candidatesIn(workspace, uses)) yield await trials.tryTable(candidate);
}
