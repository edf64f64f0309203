// manifest.json. Only what places a node in the DAG is kept; its SQL and config are read again when needed.
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Json } from '../../support/json.js';
import { accessing } from '../files.js';
import { type Extent, JsonSections } from '../json-sections.js';
import { textAt, textsAt } from './values.js';

export interface DbtNode {
  /** As in `model.shop.orders`. */
  readonly id: string;
  /** dbt's resource type: `model`, `snapshot`, `seed`, `source`, `test`, `analysis`, `operation` and so on. */
  readonly type: string;
  readonly name: string;
  readonly package: string;
  /** The file that defines it, from the root of its package. */
  readonly file: string;
  /** Where dbt writes its SQL, from the folder `compiled`. */
  readonly compiledFile: string;
  readonly materialized: string | undefined;
  readonly isPython: boolean;
  /** The last run compiled it. An earlier one may have left its file. */
  readonly isFresh: boolean;
  readonly holdsCompiledSql: boolean;
  /** Its table or view, as SQL text. */
  readonly relation: string | undefined;
  readonly parents: readonly string[];
  readonly fqn: readonly string[];
  readonly tags: readonly string[];
}

const slashed = (path: string): string => path.replaceAll('\\', '/');

export const compiledSqlOf = (node: Json): string | undefined =>
  textAt(node, 'compiled_code') ?? textAt(node, 'compiled_sql');
export const rawSqlOf = (node: Json): string | undefined => textAt(node, 'raw_code') ?? textAt(node, 'raw_sql');

/** An ephemeral model has no relation, but may be tried as a table. */
export function relationOf(node: Json, name: string): string | undefined {
  const [schema, alias = name] = [textAt(node, 'schema'), textAt(node, 'alias') ?? textAt(node, 'identifier')];
  const database = textAt(node, 'database');
  const parts = [...(database && database !== schema ? [database] : []), schema, alias];
  return textAt(node, 'relation_name') ?? (schema && parts.map((part) => `\`${part}\``).join('.'));
}

/** Only a node that was compiled says where to. Two nodes must never share the file, so its name has to be the node's. */
function compiledFileOf(node: Json, owner: string, file: string): string {
  const stated = `/${slashed(textAt(node, 'compiled_path') ?? '')}`;
  const folder = [`/compiled/${owner}/`, '/compiled/'].map((text) => stated.indexOf(text)).find((index) => index >= 0);
  const path = slashed(textAt(node, 'path') ?? file);
  if (folder !== undefined && basename(stated) === basename(path)) return stated.slice(folder + '/compiled/'.length);
  // A file that may define several nodes, as one of snapshots or a YAML file of tests, compiles into a folder.
  const isShared = basename(path) !== basename(file) || textAt(node, 'resource_type') === 'snapshot';
  return [owner, file, isShared && path].filter(Boolean).join('/');
}

function nodeOf(id: string, node: Json): DbtNode {
  const name = textAt(node, 'name') ?? id.split('.')[2] ?? id;
  const owner = textAt(node, 'package_name') ?? '';
  const file = slashed(textAt(node, 'original_file_path') ?? `${name}.sql`);
  return {
    id,
    type: textAt(node, 'resource_type') ?? '',
    name,
    package: owner,
    file,
    compiledFile: compiledFileOf(node, owner, file),
    materialized: textAt(node.optional('config'), 'materialized'),
    isPython: textAt(node, 'language') === 'python',
    isFresh: node.optional('compiled')?.value === true,
    holdsCompiledSql: compiledSqlOf(node) !== undefined,
    relation: relationOf(node, name),
    parents: textsAt(node.optional('depends_on'), 'nodes'),
    fqn: textsAt(node, 'fqn'),
    tags: textsAt(node, 'tags'),
  };
}

/** Several readers in one run ask for the same manifest. */
const opened = new Map<string, WeakRef<Manifest>>();

export class Manifest {
  readonly metadata: Json;
  /** Sources included. */
  readonly nodes = new Map<string, DbtNode>();
  readonly disabled: DbtNode[] = [];
  private readonly file: JsonSections;
  private readonly extents = new Map<DbtNode, Extent>();
  private macros: Map<string, Extent> | undefined;
  private children: Map<string, DbtNode[]> | undefined;

  private constructor(path: string) {
    this.file = new JsonSections(path);
    const metadata = Array.from(this.file.members('metadata'), ([key, { value }]) => [key, value]);
    this.metadata = new Json(Object.fromEntries(metadata), path);
    for (const section of ['nodes', 'sources']) {
      for (const [id, json, extent] of this.file.members(section)) {
        const node = nodeOf(id, json);
        this.nodes.set(id, node);
        this.extents.set(node, extent);
      }
    }
    for (const [id, all] of this.file.members('disabled'))
      for (const [, json] of all.entries()) this.disabled.push(nodeOf(id, json));
  }

  static open(path: string): Manifest {
    const { size, mtimeMs, ctimeMs } = accessing(path, () => statSync(path));
    const key = [resolve(path), size, mtimeMs, ctimeMs].join();
    const manifest = opened.get(key)?.deref() ?? new Manifest(path);
    opened.set(key, new WeakRef(manifest));
    return manifest;
  }

  get isDatabricks(): boolean {
    return textAt(this.metadata, 'adapter_type') === 'databricks';
  }

  /** All that the manifest says of a node. It is empty for a disabled one. */
  details(node: DbtNode): Json {
    const extent = this.extents.get(node);
    if (!extent) return new Json({}, this.file.path);
    return this.file.member(node.type === 'source' ? 'sources' : 'nodes', node.id, extent);
  }

  macro(id: string): Json | undefined {
    this.macros ??= new Map(Array.from(this.file.members('macros'), ([key, , extent]) => [key, extent]));
    const extent = this.macros.get(id);
    return extent && this.file.member('macros', id, extent);
  }

  /** dbt's own user-defined functions. */
  functions(): Json[] {
    return Array.from(this.file.members('functions'), ([, json]) => json);
  }

  parentsOf({ parents }: DbtNode): DbtNode[] {
    return [...new Set(parents)].flatMap((id) => this.nodes.get(id) ?? []);
  }

  /** The nodes that name this one, tests included. */
  childrenOf({ id }: DbtNode): readonly DbtNode[] {
    if (!this.children) {
      this.children = new Map(Array.from(this.nodes.keys(), (key) => [key, []]));
      for (const node of this.nodes.values())
        for (const parent of this.parentsOf(node)) this.children.get(parent.id)?.push(node);
    }
    return this.children.get(id) ?? [];
  }
}

/** All that `next` leads to from `start`, nearest first. It goes on only from the nodes that `passes`. */
export function reached(
  start: DbtNode,
  next: (node: DbtNode) => readonly DbtNode[],
  passes: (node: DbtNode) => boolean,
): DbtNode[] {
  const found = new Set([start]);
  for (const node of found) if (node === start || passes(node)) for (const other of next(node)) found.add(other);
  return [...found].slice(1);
}
