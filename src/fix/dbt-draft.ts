// A dbt model is planned from its compiled SQL and written in its source file, so each splice is made in both.
import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Model } from '../project/dbt/models.js';
import type { Input } from '../project/inputs.js';
import { formatOf } from '../sources/dbt/creation.js';
import { type DbtNode, reached } from '../sources/dbt/manifest.js';
import { ModelCode, type ModelEdits } from '../sources/dbt/model-code.js';
import { isEphemeral, isExpanded } from '../sources/dbt/project.js';
import { readBytes } from '../sources/text-file.js';
import type { Source } from '../support/source.js';
import type { Draft } from './draft.js';
import { FileText } from './file-text.js';
import { escaping, located } from './placement.js';
import { type Part, put, type Splice, type Stretch, spliced } from './splice.js';

const JINJA_MADE = 'Jinja or dbt writes that part of its SQL';
/** Databricks refreshes these from their changes alone, but only where the query is deterministic. */
const REFRESHED = ['materialized_view', 'streaming_table'];

/** Jinja changes white space, and dbt adds some, so a line break has no place in the template to be copied from. */
function withBlanksSpelled(splices: readonly Splice[], { text }: Source): Splice[] {
  const spelled = (part: Part): Part => {
    const copied = typeof part === 'string' ? part : text.slice(part.start, part.end);
    return copied.trim() === '' ? copied : part;
  };
  return splices.map((splice) => put(splice, ...splice.parts.map(spelled)));
}

/** For those of the nodes that are compiled. `beside` is any model of their project. */
function inputsFor(nodes: readonly DbtNode[], beside: Model): Input[] {
  const { project, read } = beside;
  return nodes
    .filter((node) => project.isCompiled(node))
    .map((node) => ({ name: project.compiledPath(node), model: { ...beside, node }, read: () => read(node) }));
}

/** The ephemeral models whose SQL is part of this one's, and whose files lie in these folders. */
export function ephemeralsIn(model: Model, folders: readonly string[]): Input[] {
  const { project, node } = model;
  const isWithin = (one: DbtNode): boolean =>
    folders.some((folder) => resolve(project.sourcePath(one)).startsWith(resolve(folder) + sep));
  const above = reached(node, (one) => project.manifest.parentsOf(one), isEphemeral);
  return inputsFor(above.filter(isEphemeral).filter(isWithin).reverse(), model);
}

class ModelDraft implements Draft {
  private readonly code: ModelCode;

  constructor(
    readonly input: Input,
    private readonly model: Model,
    readonly file: FileText,
    readonly edits: ModelEdits,
  ) {
    this.code = new ModelCode(model.project, model.node, model.read, edits);
  }

  get readers(): Input[] {
    const { project, node } = this.model;
    return inputsFor(isExpanded(node) ? project.readersOf(node) : [], this.model);
  }

  get formObstacle(): string | undefined {
    const { project, node } = this.model;
    if (REFRESHED.includes(node.materialized ?? ''))
      return `the form would make the ${node.materialized} non-deterministic`;
    const { config, isFullBuild } = this.code;
    const isIceberg = config && formatOf(config, project.manifest.isDatabricks) === 'iceberg';
    if (node.materialized === 'incremental' && isFullBuild && isIceberg)
      return 'it is compiled as a full build, and a later merge into Iceberg may refuse the form as non-deterministic';
    const unseen = isExpanded(node) ? project.readersOf(node).find((reader) => !project.isCompiled(reader)) : undefined;
    return unseen && `${unseen.name} reads this model and has no compiled SQL, so it cannot be proved to take the form`;
  }

  with(splices: readonly Splice[], sql: Source): readonly Draft[] | string {
    const { code, file } = this;
    const inCompiled = located(withBlanksSpelled(splices, sql), ({ start, end }) => sql.host?.exact?.(start, end));
    if (!inCompiled) return JINJA_MADE;
    const written = this.obstacle ?? this.inTemplate(inCompiled);
    if (typeof written === 'string') return written;
    const edited = file.with(written);
    const edit = { compiled: spliced(code.sql.text, inCompiled), template: edited.text };
    return [new ModelDraft(this.input, this.model, edited, new Map(this.edits).set(this.model.node.id, edit))];
  }

  private get obstacle(): string | undefined {
    const { name } = this.file;
    if (!existsSync(name)) return 'its source file is not here';
    if (resolve(name).startsWith(resolve(this.model.project.settings.packages) + sep))
      return 'it is part of an installed package, which `dbt deps` would write again';
    return this.code.staleFiles.length > 0 ? 'its compiled SQL is stale. Run `dbt compile`' : undefined;
  }

  private inTemplate(splices: readonly Splice[]): Splice[] | string {
    const { code, file } = this;
    const first = Math.min(...splices.map(({ start }) => start));
    const { source } = code.nearest(first, first + 1);
    if (source !== code.template) return `it is part of an ephemeral model, which is edited only for its own sake`;
    // One that starts in another branch of Jinja than the others would be left alone when that is not rendered.
    const reach = splices.map(({ end }) => code.exact(first, end));
    const lineBreak = /\r\n?|\n/.exec(file.text)?.[0] ?? '\n';
    const own = escaping(splices, (text) => text.replace(/\r\n?|\n/g, lineBreak));
    const moved = located(own, (stretch) => this.placeOf(stretch));
    if (!moved || reach.includes(undefined)) return JINJA_MADE;
    const movesJinja = moved.some(({ parts }) =>
      parts.some((part) => typeof part !== 'string' && /\{[{%]/.test(file.text.slice(part.start, part.end))),
    );
    const setsVariables = reach.some((span) => /\{%[-+]?\s*set\b/.test(file.text.slice(span?.start, span?.end)));
    return movesJinja && setsVariables ? 'its Jinja would move above a variable that it may use' : moved;
  }

  /** A stretch may end in spaces, which the template need not have. */
  private placeOf({ start, end }: Stretch): Stretch | undefined {
    const { text } = this.code.sql;
    const words = text.slice(start, end).trimEnd();
    const place = this.code.exact(start, start + words.length);
    const rest = text.slice(start + words.length, end);
    if (place?.source !== this.code.template) return undefined;
    // A lone character that a tag prints stands for the whole tag, which an edit of it would drop.
    if (words.length === 1 && place.end - place.start > 1) return undefined;
    return { start: place.start, end: place.end + (this.file.text.startsWith(rest, place.end) ? rest.length : 0) };
  }
}

/** `edits` are those that the run has made to other models. */
export function modelDraft(input: Input, model: Model, edits: ModelEdits): Draft {
  const name = model.project.sourcePath(model.node);
  return new ModelDraft(input, model, new FileText(name, existsSync(name) ? readBytes(name) : new Uint8Array()), edits);
}
