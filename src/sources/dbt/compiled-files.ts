// What dbt's artifacts say about a compiled file, whether or not the last `dbt compile` wrote it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { SqlError } from '../../support/errors.js';
import type { Json } from '../../support/json.js';
import { readSource } from '../text-file.js';
import { projectAround } from './folders.js';
import { compiledSqlOf, type DbtNode, type Manifest, rawSqlOf, reached } from './manifest.js';
import { DbtProject, isEphemeral } from './project.js';
import { DbtSettings } from './settings.js';
import { textAt, textsAt } from './values.js';

export const PACKAGES = 'dbt_packages';

export interface CompiledFile {
  /** The folder of the artifacts. */
  readonly target: string;
  /** Undefined where there is no manifest. */
  readonly project: DbtProject | undefined;
  readonly node: DbtNode | undefined;
  /**
   * The full path of its source, or for a package's model the one under `dbt_packages`. Where a source defines several
   * nodes, this goes on with the node's file. Undefined when the project's name is unknown.
   */
  readonly home: string | undefined;
  /** Whether the project still has it. Undefined when the artifacts cannot tell. */
  readonly exists: boolean | undefined;
  /** Whether the project has a node with this id, at any path. */
  lists(id: string): boolean;
  /** The last run compiled it. An earlier one may have left the file. */
  readonly isFresh: boolean;
  /** The compiled SQL, as the manifest has it. */
  readonly code: string | undefined;
  readonly invocationId: string | undefined;
  readonly startedAt: string | undefined;
  /** All that people wrote of it: its template, macros, ephemeral models and variables. Undefined when unknown. */
  written(): string | undefined;
}

function ifReadable<T>(path: string, read: (path: string) => T): T | undefined {
  try {
    return read(path);
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

const fileText = (path: string): string | undefined => ifReadable(path, readSource)?.text;

/** The templates of a node and its ephemeral models, and the macros that they call. */
function codeOf(node: DbtNode, manifest: Manifest): (string | undefined)[] {
  const ephemerals = reached(node, (one) => manifest.parentsOf(one), isEphemeral).filter(isEphemeral);
  const found = new Map<string, Json | undefined>([node, ...ephemerals].map((one) => [one.id, manifest.details(one)]));
  for (const user of found.values())
    for (const id of textsAt(user?.optional('depends_on'), 'macros'))
      if (!found.has(id)) found.set(id, manifest.macro(id));
  return Array.from(found.values(), (one) => one && (rawSqlOf(one) ?? textAt(one, 'macro_sql')));
}

const snapshotSteps = ({ file, name }: DbtNode): string[] =>
  basename(file) === `${name}.sql` ? [file] : [file, `${name}.sql`];

class Artifacts {
  readonly root: string | undefined;
  readonly manifest: Manifest | undefined;
  private readonly project: DbtProject | undefined;
  /** By their path below `compiled`. A manifest lists the whole project, however little of it was compiled. */
  private readonly nodes: ReadonlyMap<string, DbtNode>;
  private readonly name: string | undefined;
  private readonly hasTemplates: boolean;

  constructor(private readonly target: string) {
    this.root = projectAround(target);
    this.project = ifReadable(target, () => new DbtProject(target));
    this.manifest = this.project?.manifest;
    const named = (root: string): string | undefined => new DbtSettings(root).name;
    this.name = textAt(this.manifest?.metadata, 'project_name') ?? (this.root && ifReadable(this.root, named));
    const nodes = [...(this.manifest?.disabled ?? []), ...(this.manifest?.nodes.values() ?? [])];
    this.nodes = new Map(nodes.filter(({ type }) => type !== 'source').map((node) => [node.compiledFile, node]));
    this.hasTemplates = [...this.nodes.keys()].some((path) => this.isOwn(path) && this.templateOf(path) !== undefined);
  }

  describe(path: string): CompiledFile {
    const { manifest, project, root } = this;
    const [node, template, metadata] = [this.nodes.get(path), this.templateOf(path), manifest?.metadata];
    const isListed = node !== undefined && !(this.isOwn(path) && this.hasTemplates);
    return {
      target: this.target,
      project,
      node,
      home: this.name && join(root ?? dirname(this.target), this.fromRoot(path, node)),
      exists: template !== undefined || isListed || (this.nodes.size > 0 ? false : undefined),
      lists: (other) => manifest?.nodes.has(other) ?? false,
      isFresh: node?.isFresh ?? false,
      get code() {
        return node && manifest && compiledSqlOf(manifest.details(node));
      },
      invocationId: textAt(metadata, 'invocation_id'),
      startedAt: textAt(metadata, 'run_started_at') ?? textAt(metadata, 'generated_at'),
      written: () => {
        const code = node && manifest ? codeOf(node, manifest) : [];
        const texts = [template && fileText(template), ...code].filter((text) => text !== undefined);
        return texts.length > 0 ? [...texts, root && fileText(join(root, 'dbt_project.yml'))].join('\n') : undefined;
      },
    };
  }

  private isOwn(path: string): boolean {
    return path.startsWith(`${this.name}/`);
  }

  private fromRoot(path: string, node: DbtNode | undefined): string {
    const [owner = '', ...compiled] = path.split('/');
    // Releases of dbt compile a snapshot to different paths.
    const steps = node?.type === 'snapshot' ? snapshotSteps(node) : compiled;
    return join(...(this.isOwn(path) ? [] : [PACKAGES, owner]), ...steps);
  }

  private templateOf(path: string): string | undefined {
    if (this.root === undefined) return undefined;
    const own = join(this.root, this.nodes.get(path)?.file ?? path.slice(path.indexOf('/')));
    const template = this.isOwn(path) || this.name === undefined ? own : join(this.root, PACKAGES, path);
    return existsSync(template) ? template : undefined;
  }
}

/** Reads each project's artifacts once. */
export class DbtModels {
  private readonly targets = new Map<string, Artifacts>();

  /** Undefined for a path that is not of the form TARGET/compiled/PACKAGE/FILE. Neither file nor target need exist. */
  at(file: string): CompiledFile | undefined {
    const steps = resolve(file).split(sep);
    for (const [index, step] of steps.slice(0, -2).entries()) {
      if (step !== 'compiled') continue;
      const target = steps.slice(0, index).join(sep) || sep;
      const artifacts = this.targets.get(target) ?? new Artifacts(target);
      this.targets.set(target, artifacts);
      if (artifacts.root || artifacts.manifest || steps[index - 1] === 'target')
        return artifacts.describe(steps.slice(index + 1).join('/'));
    }
    return undefined;
  }
}
