// A change of materialization moves work between a model and its readers, so they are compared as one.

import type { DbtModels } from '../../sources/dbt/compiled-files.js';
import { type DbtNode, reached } from '../../sources/dbt/manifest.js';
import { type DbtProject, isExpanded, isModel } from '../../sources/dbt/project.js';
import { textAt } from '../../sources/dbt/values.js';
import { groupBy } from '../../support/collections.js';
import { EPHEMERAL_PREFIX } from '../../support/names.js';
import { listed } from '../../support/text.js';
import type { Golden } from '../format.js';
import type { Judge, Verdict } from '../judge.js';
import type { PlacedChange } from '../outcome.js';
import type { PlannedFile } from '../planned-file.js';
import { shiftText } from './builds.js';
import { type Part, pooledChanges } from './pooled-changes.js';

const MOST_NAMES = 3;

interface Judged {
  readonly node: DbtNode;
  readonly project: DbtProject;
  readonly planned: PlannedFile;
  readonly verdict: Verdict;
}

/** A model whose materialization has changed. */
interface Shift {
  readonly node: DbtNode;
  readonly before: string;
  /** Those that were planned, and have a golden file. */
  readonly readers: readonly DbtNode[];
}

/** Models that share a reader, or read each other, form one group. */
function grouped(shifts: readonly Shift[]): Shift[][] {
  const groupOf = new Map<DbtNode, Set<Shift>>();
  for (const shift of shifts) {
    const group = new Set([shift, ...[shift.node, ...shift.readers].flatMap((node) => [...(groupOf.get(node) ?? [])])]);
    for (const { node, readers } of group) for (const member of [node, ...readers]) groupOf.set(member, group);
  }
  return Array.from(new Set(groupOf.values()), (group) => shifts.filter((shift) => group.has(shift)));
}

class Shifts {
  private readonly goldens = new Map<DbtNode, Golden | undefined>();

  constructor(
    private readonly project: DbtProject,
    private readonly judged: ReadonlyMap<DbtNode, Judged>,
    private readonly judge: Judge,
  ) {}

  /** What each model of a group is to say in place of its own changes. */
  *changes(): Generator<[Judged, PlacedChange[]]> {
    for (const shifts of grouped(this.find())) {
      const members = [...new Set([...shifts.map(({ node }) => node), ...shifts.flatMap(({ readers }) => readers)])];
      const told = members.flatMap((node) => this.judged.get(node) ?? []);
      const pooled = pooledChanges(
        members.map((node) => this.partOf(node, shifts)),
        shifts.some(({ readers }) => readers.length > 0),
      );
      for (const one of told) {
        const place = { line: 1, ...one.planned.statements[0]?.place };
        const said = { message: this.remark(one.node, shifts, told), regression: false };
        yield [one, [said, ...(one === told[0] ? pooled : [])].map((change) => ({ ...change, ...place }))];
      }
    }
  }

  private remark(node: DbtNode, shifts: readonly Shift[], told: readonly Judged[]): string {
    const own = shifts.find((shift) => shift.node === node);
    if (!own) {
      const causes = shifts.map((shift) => `${shift.node.name} (${shift.before} -> ${shift.node.materialized})`);
      return `compared as one with ${listed(causes, MOST_NAMES)}`;
    }
    const others = told.filter((one) => one.node !== node).map((one) => one.node.name);
    const company = others.length > 0 ? `, so it is compared as one with ${listed(others, MOST_NAMES)}` : '';
    return shiftText(own.before, node.materialized ?? '') + company;
  }

  /** The changed model need not be among those that are checked. */
  private find(): Shift[] {
    const { project, judged } = this;
    const differing = [...judged.values()].filter(({ verdict }) => verdict.outcome.status !== 'match');
    const suspects = differing.flatMap(({ node }) => [
      node,
      ...reached(node, (one) => project.manifest.parentsOf(one), isExpanded),
    ]);
    return [...new Set(suspects)].filter(isModel).flatMap((node) => {
      const stated = this.goldenOf(node)?.materialized;
      if (stated === node.materialized || (stated === undefined && node.materialized === 'ephemeral')) return [];
      const readers = project.readersOf(node).filter((reader) => judged.has(reader) && this.goldenOf(reader));
      const before = stated ?? (this.wasInlined(node, readers) ? 'ephemeral' : undefined);
      return before !== undefined && (judged.has(node) || readers.length > 0) ? { node, before, readers } : [];
    });
  }

  /** An ephemeral model has no golden file, but those of its readers name it. */
  private wasInlined(node: DbtNode, readers: readonly DbtNode[]): boolean {
    const names = [node.name, textAt(this.project.manifest.details(node), 'alias')];
    return readers.some((reader) =>
      this.goldenOf(reader)?.statements.some(({ ctes }) => names.some((name) => ctes.has(EPHEMERAL_PREFIX + name))),
    );
  }

  private partOf(node: DbtNode, shifts: readonly Shift[]): Part {
    const shift = shifts.find((one) => one.node === node);
    return {
      node,
      wasBuiltAs: shift?.before ?? node.materialized,
      isRead: this.project.readersOf(node).some((reader) => reader.materialized !== 'ephemeral'),
      before: this.goldenOf(node),
      after: this.judged.get(node)?.planned.statements,
    };
  }

  private goldenOf(node: DbtNode): Golden | undefined {
    if (!this.goldens.has(node)) {
      const { planned, verdict } = this.judged.get(node) ?? {};
      const file = verdict?.outcome.renamedFrom ?? planned?.file ?? this.project.compiledPath(node);
      this.goldens.set(node, this.judge.readableFor(file));
    }
    return this.goldens.get(node);
  }
}

export function withMaterializations(
  verdicts: ReadonlyMap<PlannedFile, Verdict>,
  dbt: DbtModels,
  judge: Judge,
): ReadonlyMap<PlannedFile, Verdict> {
  const all = [...verdicts].flatMap(([planned, verdict]): Judged[] => {
    const { node, project } = dbt.at(planned.file) ?? {};
    const { status, excuse, format } = verdict.outcome;
    // Format 1 holds a reader's plan as if its views were tables.
    return node && project && status !== 'error' && !excuse && !format ? [{ node, project, planned, verdict }] : [];
  });
  const revised = new Map(verdicts);
  for (const [project, judged] of groupBy(all, (one) => one.project)) {
    const shifts = new Shifts(project, new Map(judged.map((one) => [one.node, one])), judge);
    for (const [{ planned, verdict }, changes] of shifts.changes()) {
      const { outcome } = verdict;
      const isAsItWas = outcome.status === 'match' && changes.length === 1;
      const status = outcome.status === 'match' ? 'differs' : outcome.status;
      if (!isAsItWas) revised.set(planned, { ...verdict, outcome: { ...outcome, status, changes } });
    }
  }
  return revised;
}
