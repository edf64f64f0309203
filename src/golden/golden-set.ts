// Which golden file belongs to which SQL file. A folder may also hold other sets, and other projects' files.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { CONFIG_NAME } from '../project/config-file.js';
import { DbtModels, PACKAGES } from '../sources/dbt/compiled-files.js';
import { spelledLike } from '../sources/dbt/folders.js';
import { slashedPath } from '../sources/files.js';
import type { Header, Owner } from './format.js';
import { EXTENSION, isGone, realPath, statOf, storedUnder } from './store.js';

/** Stands for `..` in the mirror of a path. */
const UP = '_up';
/** Stands for dbt's folder of packages, whose name a .gitignore would also hide here. */
const MIRRORED_PACKAGES = '_packages';

export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

function commonAncestor(folder: string, path: string): string {
  return isWithin(folder, path) || dirname(folder) === folder ? folder : commonAncestor(dirname(folder), path);
}

const swapped = (steps: readonly string[], from: string, to: string): string[] =>
  steps.map((step) => (step === from ? to : step));
function mirrorOf({ source, compiled }: Omit<Owner, 'root'>): string {
  const steps = swapped(source.split('/'), '..', UP);
  return join(...(compiled ? swapped(steps, PACKAGES, MIRRORED_PACKAGES) : steps)) + EXTENSION;
}
const hasConfig = (root: string): boolean => existsSync(join(root, CONFIG_NAME));
export const rootOf = (golden: string, { root }: Owner): string => resolve(dirname(realPath(golden)), root);
/** The file that is planned. */
const sourceOf = (golden: string, owner: Owner): string =>
  resolve(rootOf(golden, owner), owner.compiled ?? owner.source);
export const slashed = (from: string, to: string): string => slashedPath(from, to) || '.';
const shown = (path: string): string => relative('.', path) || '.';

/** A golden file that is, or may be, this project's. */
export interface Member {
  readonly golden: string;
  /** The SQL file that it stands for, which for a dbt model is the compiled one, from the working folder. */
  readonly file: string;
  readonly format: number;
  readonly model: string | undefined;
  /** The paths among which it found other files' definitions, from the working folder. */
  readonly project: readonly string[];
  /** It says so itself. Otherwise only its place suggests it. */
  readonly isOurs: boolean;
}

/** `uncompiled`: a dbt model that the project still has, or may have. `moved`: it has it at another path. */
export type Fate = 'present' | 'gone' | 'uncompiled' | 'moved' | 'unreachable';

/** The golden files of one project, in a folder that mirrors the SQL files under `root`. */
export class GoldenSet {
  readonly dbt = new DbtModels();
  private found: readonly Member[] | undefined;
  private byFile: ReadonlyMap<string, Member> | undefined;

  constructor(
    readonly folder: string,
    private readonly root: string,
    /** No config file fixes the root, so earlier runs may have had a folder above or below it. */
    private readonly isRootLoose: boolean,
  ) {}

  /**
   * With no config file the root is the working folder, unless golden files for these paths were made from a folder
   * above it. `isFolderGiven` is false when `folder` is the default, which lies in the root.
   */
  static locate(folder: string, root: string, isFolderGiven: boolean, paths: readonly string[]): GoldenSet {
    const here = new GoldenSet(folder, root, !hasConfig(root));
    if (!here.isRootLoose || (!isFolderGiven && existsSync(folder))) return here;
    for (let above = root; ; above = dirname(above)) {
      const set = new GoldenSet(isFolderGiven ? folder : shown(join(above, folder)), above, true);
      const tops = [root, ...paths].map((path) => join(above, relative(above, path).split(sep)[0] ?? ''));
      if (set.wasMadeFor(isFolderGiven ? [above] : tops.filter((top) => isWithin(above, top)))) return set;
      if (dirname(above) === above || existsSync(join(above, '.git'))) return here;
    }
  }

  get members(): readonly Member[] {
    this.found ??= [...storedUnder(this.folder)].flatMap(([golden, header]) => this.memberAt(golden, header) ?? []);
    return this.found;
  }

  /** Depends on the file alone, so that it is the same however the file was named. */
  goldenOf(file: string): string {
    const mirror = this.mirror(file);
    const found = [mirror, this.plainMirror(file)].find((path) => existsSync(path));
    if (found || !this.isRootLoose) return found ?? mirror;
    this.byFile ??= new Map(this.members.map((member) => [resolve(member.file), member]));
    return this.byFile.get(resolve(file))?.golden ?? mirror;
  }

  /** Where an update leaves the golden file. 0.1.0 kept that of a dbt model under the path of its compiled file. */
  destinationOf(file: string, golden: string, stored: Header | undefined): string {
    return this.homeOf(file) !== file && !stored?.owner?.compiled ? this.mirror(file) : golden;
  }

  /** A dbt model lies both where its source does, and where its compiled file does. */
  membersUnder(paths: readonly string[]): Member[] {
    return paths.length > 0 ? this.members.filter(({ file }) => this.liesIn(paths, file)) : [];
  }

  /** The name by which people know a planned file. */
  nameOf(file: string): string {
    const { project, node, home } = this.dbt.at(file) ?? {};
    const source = (node && project?.sourcePath(node)) ?? home;
    return source === undefined ? file : spelledLike(file, source);
  }

  /** What the golden file of `file` should say of itself. What it says now is kept if that is true. */
  ownerFor(file: string, golden: string, stated: Owner | undefined): Owner {
    const isTrue = stated && realPath(sourceOf(golden, stated)) === realPath(file);
    const names = this.namesOf(file);
    if (isTrue && (golden !== this.mirror(file) || stated.source === names.source)) return stated;
    return { root: slashed(dirname(realPath(golden)), this.baseOf(this.homeOf(file))), ...names };
  }

  /** These paths, and those with which the golden files of their SQL were made. None lies within another. */
  projectAround(paths: readonly string[]): string[] {
    const earlier = this.membersUnder(paths).flatMap(({ project }) => project);
    const all = [
      ...paths,
      ...[...new Set(earlier)].filter((path) => existsSync(path) && !paths.some((given) => isWithin(given, path))),
    ];
    return all.length === paths.length
      ? all
      : all.filter((path) => !all.some((other) => isWithin(other, path) && !isWithin(path, other)));
  }

  /** Another SQL file, still there, whose golden file lies where that of `file` would. */
  rivalOf(file: string, golden: string, { owner, model }: Header): string | undefined {
    // One that is not where it says it is was copied or moved there, to serve `file`.
    if (!owner || !resolve(golden).endsWith(sep + mirrorOf(owner))) return undefined;
    const other = sourceOf(golden, owner);
    const isThere = existsSync(rootOf(golden, owner)) && this.fateOf(other, model) !== 'gone';
    return isThere && realPath(this.homeOf(other)) !== realPath(this.homeOf(file)) ? shown(other) : undefined;
  }

  fateOf(file: string, model: string | undefined): Fate {
    const compiled = this.dbt.at(file);
    // dbt leaves the compiled file of a model that is deleted.
    if (compiled?.exists === false) return model && compiled.lists(model) ? 'moved' : 'gone';
    if (statOf(file)?.isFile()) return 'present';
    if (compiled || model) return 'uncompiled';
    return isGone(file) ? 'gone' : 'unreachable';
  }

  private wasMadeFor(folders: readonly string[]): boolean {
    for (const [golden, header] of folders.length > 0 ? storedUnder(this.folder) : []) {
      const { file } = this.memberAt(golden, header) ?? {};
      if (file === undefined || !this.liesIn(folders, file)) continue;
      if (header.owner ? rootOf(golden, header.owner) === this.root : existsSync(file)) return true;
    }
    return false;
  }

  private memberAt(golden: string, { owner, format, model, project }: Header): Member | undefined {
    if (owner) {
      const [root, source] = [rootOf(golden, owner), sourceOf(golden, owner)];
      const isInSet = resolve(this.folder, mirrorOf(owner)) === resolve(golden);
      const isNear = this.isRootLoose && !hasConfig(root) && (isWithin(root, this.root) || isWithin(this.root, root));
      const isOurs = root === this.baseOf(resolve(root, owner.source)) || (isNear && existsSync(root));
      const paths = project.map((path) => shown(resolve(root, path)));
      if (isInSet && isOurs) return { golden, file: shown(source), format, model, project: paths, isOurs };
      if (existsSync(root) && resolve(golden).endsWith(sep + mirrorOf(owner))) return undefined;
    }
    const steps = swapped(relative(this.folder, golden).slice(0, -EXTENSION.length).split(sep), UP, '..');
    const places = [this.root, ...this.outerBases()].map((base) => resolve(base, ...steps));
    const mirrored = places.filter((place) => resolve(this.plainMirror(place)) === resolve(golden));
    const file = mirrored.find((place) => existsSync(place)) ?? mirrored[0];
    // `golden/prod/models/a.sql.plan` is of another set when there is a `models/a.sql`.
    const isNested = (): boolean =>
      steps.some((_, at) => at > 0 && existsSync(join(this.root, ...steps.slice(at)))) &&
      !existsSync(join(this.root, ...steps.slice(0, -1)));
    return file === undefined || isNested()
      ? undefined
      : { golden, file: shown(file), format, model, project: [], isOurs: false };
  }

  /** Where the mirror may start for SQL that lies outside the root, as the golden folder does. */
  private outerBases(): string[] {
    const bases = isWithin(this.root, this.folder) ? [] : [resolve(this.folder)];
    for (const base of bases) if (dirname(base) !== base) bases.push(dirname(base));
    return bases;
  }

  private baseOf(file: string): string {
    const fromRoot = isWithin(this.root, file) || isWithin(this.root, this.folder);
    return fromRoot ? this.root : commonAncestor(resolve(this.folder), file);
  }

  private homeOf(file: string): string {
    return this.dbt.at(file)?.home ?? file;
  }

  private liesIn(paths: readonly string[], file: string): boolean {
    return paths.some((path) => isWithin(path, file) || isWithin(path, this.homeOf(file)));
  }

  private namesOf(file: string): Omit<Owner, 'root'> {
    const home = this.homeOf(file);
    const base = this.baseOf(home);
    return { source: slashed(base, home), ...(home !== file && { compiled: slashed(base, file) }) };
  }

  private mirror(file: string): string {
    return join(this.folder, mirrorOf(this.namesOf(file)));
  }

  /** As if the file were no dbt model's. */
  private plainMirror(file: string): string {
    return join(this.folder, mirrorOf({ source: slashed(this.baseOf(file), file) }));
  }
}
