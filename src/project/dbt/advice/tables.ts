// Which views and ephemeral models are worth building as tables. Each is tried by planning it as one and planning its
// readers again, the most promising first, and on top of those that were recommended.
import { combined, totalEfforts, workloadOf } from '../../../report/advice/workload.js';
import { totalSize } from '../../../report/ranking.js';
import type { Workload } from '../../../report/result.js';
import { type MeasuredQuery, measuring } from '../../../session/measure-query.js';
import type { DbtNode } from '../../../sources/dbt/manifest.js';
import type { ModelEdits } from '../../../sources/dbt/model-code.js';
import { isExpanded } from '../../../sources/dbt/project.js';
import { compareText, groupBy, sum, zip } from '../../../support/collections.js';
import { SqlError } from '../../../support/errors.js';
import { spanText } from '../../../support/source.js';
import { counted, listed, times } from '../../../support/text.js';
import type { RankedFinding } from '../../summary.js';
import type { Workspace } from '../../workspace.js';
import type { Model } from '../models.js';
import { type Build, buildOf } from './build.js';

/** Below this, what a table saves is less than the time that it takes to create one. */
const LEAST_BYTES = 100 * 2 ** 20;
/** The table must save this share of the work of its readers. */
const LEAST_SHARE = 0.05;
/** What writing a byte to a table costs, where scanning it costs 1. */
const WRITE = 3;
/** The trials plan at most as many readers again as the run has models, or this many. */
const PLANS_ALLOWED = 200;
const MOST_NAMES = 3;

/** A model that computes the one that is tried. */
interface Reader {
  readonly node: DbtNode;
  readonly workload: Workload;
  readonly computed: number;
  /** The work that it spends on that. */
  readonly efforts: readonly number[];
}

/** The scans that the readers no longer make, less those of the build. None if a table is scanned more often. */
function sparedScans(before: Workload, after: Workload, build: Build): Workload['scans'] {
  const left = groupBy(before.scans, ({ table }) => table);
  const ofOtherTables = after.scans.filter(({ table }) => left.has(table));
  return [...ofOtherTables, ...build.scans].every(({ table }) => left.get(table)?.pop())
    ? [...left.values()].flat()
    : [];
}

/** `saved` is the work that the readers no longer do. */
function pays(saved: readonly number[], before: Workload, build?: Build): boolean {
  const price = (index: number): number => (build ? (build.efforts[index] ?? 0) + WRITE * build.bytes : 0);
  return zip(saved, before.efforts).every(([less, all], index) => less - price(index) >= LEAST_SHARE * all);
}

function remedyFor({ project, node }: Model): string {
  if (project.isOwn(node)) return `Set materialized='table' in its config.`;
  return `In dbt_project.yml, set +materialized: table under models: ${node.fqn.join(': ')}.`;
}

class Trials {
  /** All that is recommended so far. */
  private edits: ModelEdits = new Map();

  /** `workloads` are by model, and are kept true to the edits. */
  constructor(
    private readonly workspace: Workspace,
    private readonly workloads: Map<string, Workload>,
    private plansLeft: number,
  ) {}

  /** Those that compute it most often come first. */
  readersOf({ project, node }: Model): Reader[] {
    const file = project.sourcePath(node);
    const readers = project.readersOf(node).flatMap((reader) => {
      const workload = this.workloads.get(reader.id);
      const parts = workload?.parts.filter((part) => part.file === file) ?? [];
      const computed = sum(parts.map((part) => part.computed));
      return workload && computed > 0 ? { node: reader, workload, computed, efforts: totalEfforts(parts) } : [];
    });
    return readers.sort((a, b) => b.computed - a.computed || compareText(a.node.name, b.node.name));
  }

  async tryTable(model: Model): Promise<RankedFinding | undefined> {
    const [{ project, node }, readers] = [model, this.readersOf(model)];
    const [before, spent] = [combined(readers.map(({ workload }) => workload)), totalEfforts(readers)];
    // The readers save no more than they spend on it, which settles most trials before they are planned again.
    const isOpen = sum(readers.map(({ computed }) => computed)) > 1 && readers.length <= this.plansLeft;
    const build = isOpen && pays(spent, before) ? await this.build(model) : undefined;
    if (!build || !pays(spent, before, build)) return undefined;

    const edits = this.withTable(node, BigInt(Math.ceil(build.bytes)));
    const replanned = new Map<string, Workload>();
    for (const reader of readers) {
      this.plansLeft--;
      const queries = await this.measure({ ...model, node: reader.node }, edits);
      if (!queries) return undefined;
      replanned.set(
        reader.node.id,
        combined(queries.map(({ measurement, declared }) => workloadOf(measurement, declared))),
      );
    }
    const after = combined([...replanned.values()]);
    const spared = sparedScans(before, after, build);
    const saved = zip(before.efforts, after.efforts).map(([old, now]) => old - now);
    if (sum(spared.map(({ bytes = Infinity }) => bytes)) < LEAST_BYTES || !pays(saved, before, build)) return undefined;

    const message = this.messageOn(readers);
    this.edits = edits;
    for (const [id, workload] of replanned.set(node.id, build)) this.workloads.set(id, workload);
    return {
      file: project.sourcePath(node),
      line: build.line,
      rule: 'recomputed',
      model: node.id,
      view: node.name,
      ...totalSize(spared.map(({ table, ...size }) => ({ ...size, operators: 1, extraScans: 1 }))),
      statements: readers.length,
      advice: `build this ${node.materialized === 'view' ? 'view' : 'ephemeral model'} as a table`,
      message,
      remedy: remedyFor(model),
    };
  }

  private messageOn(readers: readonly Reader[]): string {
    const names = readers.map(({ node }) => node.name);
    const given = readers.filter(({ node }) => this.edits.has(node.id)).map(({ node }) => node.name);
    const once = `once ${listed(given, MOST_NAMES)} ${given.length > 1 ? 'are tables' : 'is a table'}, `;
    const who = `${counted(names.length, 'model')} ${names.length > 1 ? 'compute' : 'computes'}`;
    const computed = times(sum(readers.map((reader) => reader.computed)));
    return `${given.length > 0 ? once : ''}${who} it ${computed}: ${listed(names, MOST_NAMES)}`;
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

  /** Undefined if the model fails. */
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

/** The work of all its runs but one. */
function avoidable(readers: readonly Reader[]): number {
  return sum(totalEfforts(readers)) * (1 - 1 / Math.max(1, sum(readers.map(({ computed }) => computed))));
}

/** Yields after each trial, so that the run can be interrupted: a finding, or undefined where a table would not pay. */
export async function* tableAdvice(
  workspace: Workspace,
  statements: ReadonlyMap<string, readonly Workload[]>,
): AsyncGenerator<RankedFinding | undefined> {
  const { inputs } = workspace.found;
  const workloads = new Map(Array.from(statements, ([id, all]) => [id, combined(all)]));
  const trials = new Trials(workspace, workloads, Math.max(PLANS_ALLOWED, inputs.length));
  const projects = new Map(inputs.flatMap(({ model }) => (model ? [[model.project, model] as const] : [])));
  const candidates = [...projects]
    .flatMap(([project, model]) =>
      [...project.manifest.nodes.values()].filter(isExpanded).map((node) => ({ ...model, node })),
    )
    .map((model) => ({ model, promise: avoidable(trials.readersOf(model)) }))
    .filter(({ promise }) => promise > 0)
    .sort((a, b) => b.promise - a.promise || compareText(a.model.node.id, b.model.node.id));
  for (const { model } of candidates) yield await trials.tryTable(model);
}
