// What a dbt model sees of those before it. All here follows from the artifacts and the schema alone, so a model's plan
// is the same whichever were planned before.
import type { CatalogRelation } from '../../catalog/entries.js';
import type { Table } from '../../ir/table.js';
import { parseName } from '../../parser/parse.js';
import type { ErrorResult } from '../../report/result.js';
import { STACK_OVERFLOW } from '../../session/failure.js';
import type { Session } from '../../session/session.js';
import { hookSteps } from '../../sources/dbt/hooks.js';
import { type DbtNode, reached } from '../../sources/dbt/manifest.js';
import { ModelCode, type ModelEdits } from '../../sources/dbt/model-code.js';
import { type DbtProject, isModel } from '../../sources/dbt/project.js';
import { definitionOf } from '../../sources/dbt/statements.js';
import { SqlError } from '../../support/errors.js';
import { type Source, spanText } from '../../support/source.js';
import { laidOut, withKnown, withOthers } from './known-table.js';

/** What the DAG is planned against. */
export interface Ground {
  /** With the schema loaded. */
  readonly session: Session;
  /** The names under which dbt's catalogs list nodes, by id. They may be those of another schema. */
  readonly catalogNames: ReadonlyMap<string, readonly string[]>;
}

/** A model as its readers find it. */
interface Built {
  /** Absent where dbt adds nothing to what the schema says. */
  readonly relation?: CatalogRelation | undefined;
  /** The table as the model's own run writes it, where readers may find more columns. */
  readonly written?: Table;
  readonly mayHaveMoreColumns?: boolean;
  /** For each reader to state. */
  readonly assumptions: readonly string[];
  readonly staleFiles: readonly string[];
  /** No reader can be planned. */
  readonly error?: ErrorResult | undefined;
}

/** A session in which a model can run. */
export interface Stage extends Omit<Built, 'relation' | 'written' | 'mayHaveMoreColumns'> {
  readonly session: Session;
}

/** A view holds its syntax tree, so only so many are kept. */
const MOST_VIEWS = 128;
const NO_EDITS: ModelEdits = new Map();

export class Dag {
  private readonly tables = new Map<DbtNode, Built>();
  private readonly views = new Map<DbtNode, Built>();

  /** `read` gives a node's compiled SQL. */
  constructor(
    readonly project: DbtProject,
    private readonly ground: Ground,
    private readonly read: (node: DbtNode) => Source,
    private readonly edits = NO_EDITS,
    private readonly unedited?: Dag,
  ) {}

  /** The DAG with some models changed. The tables of the others keep their columns. */
  edited(edits: ModelEdits): Dag {
    return new Dag(this.project, this.ground, this.read, edits, this);
  }

  materialized(node: DbtNode): string | undefined {
    return this.edits.get(node.id)?.materialized ?? node.materialized;
  }

  codeOf(node: DbtNode): ModelCode {
    return new ModelCode(this.project, node, this.read, this.edits);
  }

  /** Knows all that the node reads. */
  stageFor(node: DbtNode): Stage {
    const session = this.ground.session.guessingFork();
    const all = this.inputsOf(node).map((input) => this.install(input, session));
    return {
      session,
      assumptions: all.flatMap(({ assumptions }) => assumptions),
      staleFiles: all.flatMap(({ staleFiles }) => staleFiles),
      error: all.find(({ error }) => error)?.error,
    };
  }

  /** Puts the table that the model's own run writes into the session, and gives its columns. */
  installOwn(node: DbtNode, session: Session): string[] {
    const { relation, written = relation?.kind === 'table' ? relation.table : undefined } = this.tableOf(node);
    if (written) session.catalog.addTable(written);
    return written?.columns.map(({ name }) => name) ?? [];
  }

  private install(node: DbtNode, session: Session): Built {
    const built = this.isView(node) ? this.viewOf(node) : this.tableOf(node);
    if (built.relation) session.catalog.metastore.relations.set(this.nameOf(node), built.relation);
    return built;
  }

  nameOf(node: DbtNode): string[] {
    return this.ground.session.catalog.storedName(parseName(node.relation ?? node.name));
  }

  private isInlined(node: DbtNode): boolean {
    return node.materialized === 'ephemeral' && this.materialized(node) === 'ephemeral';
  }

  /** A model that is tried as an ephemeral one is read by name all the same. */
  private isView(node: DbtNode): boolean {
    return ['view', 'ephemeral'].includes(this.materialized(node) ?? '') && this.project.isCompiled(node);
  }

  /** The tables and views that a plan of the node may name. */
  private inputsOf(node: DbtNode): DbtNode[] {
    // A reader's SQL holds the ephemeral parents of an ephemeral model even when that is tried as a table.
    const passes = (one: DbtNode): boolean => one.materialized === 'ephemeral' || this.isView(one);
    return reached(node, (one) => this.project.manifest.parentsOf(one), passes).filter(
      (one) => one.relation !== undefined && !this.isInlined(one),
    );
  }

  private viewOf(node: DbtNode): Built {
    const built = this.views.get(node) ?? this.define(node, this.ground.session.guessingFork());
    this.views.delete(node);
    this.views.set(node, built);
    const [oldest] = this.views.keys();
    if (oldest && this.views.size > MOST_VIEWS) this.views.delete(oldest);
    return built;
  }

  /** Works from the sources down with a stack of its own, since a chain of models may be of any length. */
  private tableOf(wanted: DbtNode): Built {
    if (this.unedited && !this.edits.has(wanted.id)) return this.unedited.tableOf(wanted);
    const [pending, entered] = [[wanted], new Set<DbtNode>()];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (this.tables.has(node)) continue;
      const isBuilt = isModel(node) && this.materialized(node) !== undefined && this.project.isCompiled(node);
      if (isBuilt && !this.unedited && !entered.has(node)) {
        entered.add(node);
        pending.push(node, ...this.inputsOf(node).filter((input) => !this.isView(input) && !entered.has(input)));
        continue;
      }
      // Only a manifest with a cycle, which dbt refuses, has anyone read this first entry.
      this.tables.set(node, this.asListed(node));
      if (isBuilt) this.tables.set(node, this.derived(node));
    }
    return this.tables.get(wanted) ?? this.asListed(wanted);
  }

  /** What the schema says of the node's table. */
  private known(node: DbtNode): Table | undefined {
    const { session, catalogNames } = this.ground;
    const name = this.nameOf(node);
    const { relations } = session.catalog.metastore;
    const found = relations.get(name) ?? relations.get(catalogNames.get(node.id) ?? name);
    return found?.kind === 'table' ? { ...found.table, name } : undefined;
  }

  private asListed(node: DbtNode): Built {
    const [name, known] = [this.nameOf(node), this.known(node)];
    const table = laidOut(known, name, node, this.project.manifest);
    const isDeclaredView = this.ground.session.catalog.metastore.relations.get(name)?.kind === 'view';
    if (isDeclaredView || (table.columns.length === 0 && table.hasDefaultFormat && node.type === 'source'))
      return { assumptions: [], staleFiles: [] };
    const isLost = node.materialized === 'view' && !this.project.isCompiled(node);
    const lost = `The view ${node.name} is not compiled, so it is planned as a table. Run \`dbt compile\`.`;
    return { relation: { kind: 'table', table }, assumptions: isLost ? [lost] : [], staleFiles: [] };
  }

  private derived(node: DbtNode): Built {
    const stage = this.stageFor(node);
    const known = this.known(node);
    if (known) stage.session.catalog.addTable(known);
    const { relation, error, mayHaveMoreColumns }: Built = stage.error ? stage : this.define(node, stage.session);
    if (error?.condition === STACK_OVERFLOW) return { assumptions: [], staleFiles: [], error };
    if (relation?.kind !== 'table') {
      const from = known ? 'are those of the catalog' : 'are guessed';
      return { ...this.asListed(node), assumptions: [`The columns of ${node.name} ${from}, since its SQL fails.`] };
    }
    const written = withKnown(relation.table, known, this.edits.get(node.id)?.sizeInBytes);
    const table = mayHaveMoreColumns ? withOthers(written, known, this.ground.catalogNames.size > 0) : written;
    return { relation: { kind: 'table', table }, written, assumptions: [], staleFiles: [] };
  }

  /** Runs the node's CREATE. Its hooks' failures are reported where it is planned itself. */
  private define(node: DbtNode, session: Session): Built {
    try {
      const code = this.codeOf(node);
      // A view is not analyzed here, and keeps only the settings.
      const hooks = hookSteps(code, 'pre').filter(
        ({ span }) => !this.isView(node) || /^\s*set\b/i.test(spanText(span)),
      );
      session.load(hooks);
      const span = definitionOf(code, this.materialized(node) ?? 'table');
      const [failure] = session.load([{ kind: 'sql', span }], () => true);
      const relation = failure ? undefined : session.catalog.metastore.relations.get(this.nameOf(node));
      const error = failure?.error && { file: failure.file, ...failure.error };
      const notes = this.isView(node)
        ? { staleFiles: code.staleFiles }
        : { mayHaveMoreColumns: code.mayHaveMoreColumns };
      return { relation, assumptions: [], staleFiles: [], ...notes, error };
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      return { assumptions: [], staleFiles: [], error: { condition: error.condition, message: error.message } };
    }
  }
}
