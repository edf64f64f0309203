// A model's compiled SQL, with positions that lead to the templates that people wrote.
import { statSync } from 'node:fs';
import type { Json } from '../../support/json.js';
import type { Host, Source, Span } from '../../support/source.js';
import { readSource } from '../text-file.js';
import { Alignment, type Range } from './alignment.js';
import { type Injection, injectionsIn, withoutInjections } from './ephemerals.js';
import { type DbtNode, rawSqlOf, reached } from './manifest.js';
import { type DbtProject, isEphemeral, plain } from './project.js';
import { isSet, textAt } from './values.js';

/** A change to a model that is only tried. */
export interface ModelEdit {
  readonly materialized?: string | undefined;
  /** The size of its table. */
  readonly sizeInBytes?: bigint | undefined;
  /** In place of its compiled file and of its source file. A reader's copy of an ephemeral model follows. */
  readonly compiled?: string | undefined;
  readonly template?: string | undefined;
}

/** By the model's id. */
export type ModelEdits = ReadonlyMap<string, ModelEdit>;

const modified = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** One node's source file, and the SQL that was rendered from it. */
class Template {
  readonly source: Source;
  /** A file of snapshots or tests holds several nodes. */
  private readonly range: Range;
  private readonly differsFromManifest: boolean;
  private aligned: Alignment | undefined;

  constructor(
    private readonly project: DbtProject,
    readonly node: DbtNode,
    details: Json,
    private readonly sql: string,
    edited: string | undefined,
  ) {
    const [name, raw] = [project.sourcePath(node), rawSqlOf(details)];
    const isYaml = /\.ya?ml$/.test(name);
    const text = edited ?? (modified(name) === undefined ? undefined : readSource(name).text);
    this.source = { name, text: text ?? (isYaml ? '' : (raw ?? sql)) };
    const isShared = node.type === 'snapshot' || isYaml;
    const start = isShared && raw !== undefined ? this.source.text.indexOf(raw) : -1;
    const end = start < 0 ? this.source.text.length : start + (raw?.length ?? 0);
    this.range = { start: Math.max(0, start), end: isYaml ? 0 : end };
    const isSame =
      text === undefined ||
      raw === undefined ||
      (isShared ? plain(text).includes(plain(raw)) : plain(text) === plain(raw));
    this.differsFromManifest = !isSame && !isYaml && edited === undefined;
  }

  get alignment(): Alignment {
    this.aligned ??= new Alignment(this.source.text.slice(this.range.start, this.range.end), this.sql);
    return this.aligned;
  }

  /** A manifest that did not compile the node may be newer than its SQL, so then the files must tell. */
  get isStale(): boolean {
    if (this.differsFromManifest || this.node.isFresh) return this.differsFromManifest;
    const compiled = modified(this.project.compiledPath(this.node)) ?? Number.POSITIVE_INFINITY;
    return compiled < (modified(this.source.name) ?? 0) || !this.alignment.fits;
  }

  get home(): Span {
    const { start } = this.alignment;
    return this.spanOf({ start, end: start });
  }

  spanOf({ start, end }: Range): Span {
    return { source: this.source, start: this.range.start + start, end: this.range.start + end };
  }
}

export class ModelCode implements Host {
  readonly details: Json;
  /** Its name is that of the source file. */
  readonly sql: Source;
  private readonly own: Template;
  private readonly injected: readonly (Injection & { readonly template: Template })[];

  /** `read` gives a node's compiled SQL. */
  constructor(
    readonly project: DbtProject,
    readonly node: DbtNode,
    read: (node: DbtNode) => Source = (one) => project.compiledSql(one),
    private readonly edits: ModelEdits = new Map(),
  ) {
    const { manifest } = project;
    const ephemerals = new Map(
      reached(node, (one) => manifest.parentsOf(one), isEphemeral)
        .filter(isEphemeral)
        .flatMap((one) => {
          const details = manifest.details(one);
          return [one.name, textAt(details, 'alias')].map((name) => [name, { one, details }] as const);
        }),
    );
    let text = edits.get(node.id)?.compiled ?? read(node).text;
    for (const { name, body } of edits.size > 0 ? injectionsIn(text).toReversed() : []) {
      const other = this.editedBody(ephemerals.get(name)?.one);
      if (other !== undefined) text = `${text.slice(0, body.start)}\n${other}\n${text.slice(body.end)}`;
    }
    const injections = injectionsIn(text);
    const templateOf = (one: DbtNode, details: Json, sql: string): Template =>
      new Template(project, one, details, sql, edits.get(one.id)?.template);
    this.details = manifest.details(node);
    this.own = templateOf(node, this.details, withoutInjections(text, injections));
    this.injected = injections.flatMap((injection) => {
      const { name, body } = injection;
      const { one, details } = ephemerals.get(name) ?? {};
      return one && details
        ? { ...injection, template: templateOf(one, details, text.slice(body.start, body.end)) }
        : [];
    });
    this.sql = { name: this.own.source.name, text, host: this };
  }

  get config(): Json | undefined {
    return this.details.optional('config');
  }

  /** The source file. */
  get template(): Source {
    return this.own.source;
  }

  /** Where the SQL starts in the source file. What dbt adds around the SQL points here. */
  get home(): Span {
    return this.own.home;
  }

  /** The source files, of this model, its macros and the ephemeral models in it, that have changed since they were compiled. */
  get staleFiles(): string[] {
    const templates = [this.own, ...this.injected.map(({ template }) => template)];
    const stale = templates.filter(({ isStale }) => isStale).map(({ source }) => source.name);
    return [...stale, ...this.project.changedMacroFiles(this.details)];
  }

  /** `is_incremental()` was false when it was compiled, as it is where the table does not exist yet. */
  get isFullBuild(): boolean {
    const { alignment } = this.own;
    const isLater = alignment.rendered(/^(?:el)?if\b(?!.*\bnot\s+is_incremental).*\bis_incremental\(/s);
    return isLater === undefined ? alignment.rendered(/^if\s+not\s+is_incremental\(\s*\)$/) === true : !isLater;
  }

  /**
   * Its table may have columns that this SQL does not give. An incremental model keeps those of earlier runs, and a
   * template that asks for the command may give others when it is run than when it is compiled.
   */
  get mayHaveMoreColumns(): boolean {
    const { config, node } = this;
    const isRebuilt = isSet(config, 'full_refresh') || textAt(config, 'on_schema_change') === 'sync_all_columns';
    const keeps = node.type === 'snapshot' || (node.materialized === 'incremental' && !isRebuilt && !this.isFullBuild);
    return keeps || /\bflags\.WHICH\b/.test(this.template.text);
  }

  nearest(start: number, end: number): Span {
    const inner = this.injectionAt(start);
    if (!inner) return this.own.spanOf(this.own.alignment.nearest(start, end));
    const { template, body } = inner;
    if (end <= body.start) return template.home;
    return template.spanOf(template.alignment.nearest(start - body.start, end - body.start));
  }

  exact(start: number, end: number): Span | undefined {
    const inner = this.injectionAt(start);
    const { template, body } = inner ?? { template: this.own, body: { start: 0, end: this.sql.text.length } };
    const isWithin = body.start <= start && end <= body.end && inner === this.injectionAt(Math.max(start, end - 1));
    const range = isWithin && !template.isStale && template.alignment.exact(start - body.start, end - body.start);
    return range ? template.spanOf(range) : undefined;
  }

  private injectionAt(offset: number): (typeof this.injected)[number] | undefined {
    return this.injected.find(({ start, end }) => start <= offset && offset < end);
  }

  private editedBody(ephemeral: DbtNode | undefined): string | undefined {
    const { materialized = 'ephemeral', compiled } = (ephemeral && this.edits.get(ephemeral.id)) ?? {};
    if (materialized !== 'ephemeral') return `select * from ${ephemeral?.relation}`;
    return compiled && withoutInjections(compiled, injectionsIn(compiled));
  }
}

/** SQL that dbt writes around a model's, or with no `sql` in place of it. */
export function framed(code: ModelCode, before: string, sql?: Source, after = ''): Span {
  const length = sql?.text.length ?? 0;
  const inner = (start: number, end: number): Span | undefined =>
    sql && start >= before.length && start < before.length + length
      ? { source: sql, start: start - before.length, end: Math.min(end - before.length, length) }
      : undefined;
  const host: Host = {
    nearest: (start, end) => {
      const holdsAll = sql && start < before.length && end > before.length;
      return inner(start, end) ?? (holdsAll ? { ...code.home, end: code.template.text.trimEnd().length } : code.home);
    },
    exact: (start, end) => (end <= before.length + length ? inner(start, end) : undefined),
  };
  const text = before + (sql?.text ?? '') + after;
  return { source: { name: code.sql.name, text, host }, start: 0, end: text.length };
}
