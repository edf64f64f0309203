// A dbt project with a manifest: where its nodes' files lie, and who reads whom.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Source } from '../../support/source.js';
import { readSource } from '../text-file.js';
import { projectAround, spelledLike } from './folders.js';
import { compiledSqlOf, type DbtNode, Manifest, reached } from './manifest.js';
import { DbtSettings } from './settings.js';
import { textAt } from './values.js';

/** Whether `dbt run` or `dbt snapshot` is about it. */
export const isModel = ({ type }: DbtNode): boolean => type === 'model' || type === 'snapshot';
export const isEphemeral = ({ materialized }: DbtNode): boolean => materialized === 'ephemeral';
/** Its readers run its SQL. */
export const isExpanded = (node: DbtNode): boolean => isEphemeral(node) || node.materialized === 'view';

export class DbtProject {
  readonly manifest: Manifest;
  readonly settings: DbtSettings;
  private readonly packageRoots = new Map<string, string>();

  /** Where only the artifacts were copied, `root` is the folder above them. */
  constructor(
    readonly target: string,
    readonly root = projectAround(target) ?? join(target, '..'),
  ) {
    this.manifest = Manifest.open(join(target, 'manifest.json'));
    this.settings = new DbtSettings(root);
  }

  /** It is not from an installed package. */
  isOwn(node: DbtNode): boolean {
    return node.package === (textAt(this.manifest.metadata, 'project_name') ?? this.settings.name ?? node.package);
  }

  sourcePath(node: DbtNode): string {
    return join(this.isOwn(node) ? this.root : this.packageRoot(node.package), node.file);
  }

  /** The file need not exist. */
  compiledPath(node: DbtNode): string {
    return join(this.target, 'compiled', node.compiledFile);
  }

  isCompiled(node: DbtNode): boolean {
    return !node.isPython && (node.holdsCompiledSql || existsSync(this.compiledPath(node)));
  }

  /** From its file, or else from the manifest, as for a snapshot or when just the artifacts were copied. */
  compiledSql(node: DbtNode): Source {
    const name = this.compiledPath(node);
    const text = existsSync(name) ? undefined : compiledSqlOf(this.manifest.details(node));
    return text === undefined ? readSource(name) : { name, text };
  }

  /** The models whose plans hold this one's SQL or scan its table: its children, and those behind views and ephemerals. */
  readersOf(node: DbtNode): DbtNode[] {
    return reached(node, (one) => this.manifest.childrenOf(one), isExpanded).filter(isModel);
  }

  /** A local package is a link to the folder in which people edit it. */
  private packageRoot(name: string): string {
    const known = this.packageRoots.get(name);
    if (known !== undefined) return known;
    const folder = join(this.settings.packages, name);
    const isLink = existsSync(folder) && lstatSync(folder).isSymbolicLink();
    const root = isLink ? spelledLike(folder, realpathSync(folder)) : folder;
    this.packageRoots.set(name, root);
    return root;
  }
}
