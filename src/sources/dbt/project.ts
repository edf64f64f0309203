// A dbt project with a manifest: where its nodes' files lie, and who reads whom.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../support/json.js';
import type { Source } from '../../support/source.js';
import { readSource } from '../text-file.js';
import { projectAround, spelledLike } from './folders.js';
import { compiledSqlOf, type DbtNode, Manifest, reached } from './manifest.js';
import { DbtSettings } from './settings.js';
import { textAt, textsAt } from './values.js';

/** Whether `dbt run` or `dbt snapshot` is about it. */
export const isModel = ({ type }: DbtNode): boolean => type === 'model' || type === 'snapshot';
export const isEphemeral = ({ materialized }: DbtNode): boolean => materialized === 'ephemeral';
/** Its readers run its SQL. */
export const isExpanded = (node: DbtNode): boolean => isEphemeral(node) || node.materialized === 'view';

/** As dbt reads a file, on any system. */
export const plain = (text: string): string => text.replace(/\r\n?/g, '\n').trim();

export class DbtProject {
  readonly manifest: Manifest;
  readonly settings: DbtSettings;
  private readonly macros = new Map<string, { readonly changedFile: string[]; readonly calls: string[] }>();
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
    return node.package === (this.name ?? node.package);
  }

  /** The files in which a macro of the project's own, that the node calls however indirectly, is no longer as it was. */
  changedMacroFiles(node: Json): string[] {
    const ids = new Set(textsAt(node.optional('depends_on'), 'macros'));
    const files: string[] = [];
    for (const id of ids) {
      if (!id.startsWith(`macro.${this.name}.`)) continue;
      const { changedFile, calls } = this.macros.get(id) ?? this.readMacro(id);
      this.macros.set(id, { changedFile, calls });
      files.push(...changedFile);
      for (const called of calls) ids.add(called);
    }
    return files;
  }

  sourcePath(node: DbtNode): string {
    const path = join(this.isOwn(node) ? this.root : this.packageRoot(node.package), node.file);
    return path.startsWith('..') ? spelledLike(path, path) : path;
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

  private get name(): string | undefined {
    return textAt(this.manifest.metadata, 'project_name') ?? this.settings.name;
  }

  private readMacro(id: string): { changedFile: string[]; calls: string[] } {
    const macro = this.manifest.macro(id);
    const [file, text] = [textAt(macro, 'original_file_path'), textAt(macro, 'macro_sql') ?? ''];
    const paths = file === undefined ? [] : [join(this.root, file.replaceAll('\\', '/'))];
    return {
      changedFile: paths.filter((path) => existsSync(path) && !plain(readSource(path).text).includes(plain(text))),
      calls: textsAt(macro?.optional('depends_on'), 'macros'),
    };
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
