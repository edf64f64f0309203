import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareText } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { isProjectFolder, isTargetFolder } from './dbt/folders.js';
import { accessing, list } from './files.js';
import { Gitignore } from './gitignore.js';
import { holdsSql, isRead, whyNotRead } from './glance.js';

export interface SkippedFile {
  readonly file: string;
  readonly reason: string;
}

export interface Search {
  /** The files that may hold SQL, sorted. */
  readonly files: readonly string[];
  /** What holds SQL and is left out. */
  readonly skipped: readonly SkippedFile[];
  /** The dbt projects below the folder, which are not entered. */
  readonly dbtProjects: readonly string[];
}

/** Installed packages, and the copies and caches of tools. */
const NOT_THE_USERS =
  /^(?:(?:site|dist)-packages|dbt_packages|__pycache__|\.(?:git|hg|svn|venv|tox|nox|ipynb_checkpoints|databricks|terraform|history|idea|metals|bloop|gradle|ivy2|m2|\w*_?cache))$/;
/** How far a folder that is left out is searched for SQL. */
const MOST_GLANCES = 2000;

function isForeign(folder: string): boolean {
  return (
    NOT_THE_USERS.test(basename(folder)) || ['pyvenv.cfg', 'conda-meta'].some((sign) => existsSync(join(folder, sign)))
  );
}

/** Runs `action`, and gives a file system's refusal to `otherwise`. */
function attempt<T>(action: () => T, otherwise: (reason: string) => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof SqlError) return otherwise(error.message);
    throw error;
  }
}

/** Breadth first, so that a large folder of data does not hide a file beside it. */
function folderHoldsSql(root: string): boolean {
  const folders = [root];
  let glances = 0;
  for (const folder of folders) {
    const listing = attempt(
      () => list(folder),
      () => ({ files: [], folders: [] }),
    );
    if (
      listing.files.slice(0, MOST_GLANCES).some((file) =>
        attempt(
          () => holdsSql(file),
          () => false,
        ),
      )
    )
      return true;
    glances += 1 + listing.files.length;
    if (glances > MOST_GLANCES) break;
    folders.push(...listing.folders.slice(0, MOST_GLANCES).filter((inner) => !isForeign(inner)));
  }
  return false;
}

/** Searches a folder and those below it, each once however many links lead to it. */
export async function searchFolder(root: string): Promise<Search> {
  const [files, skipped, dbtProjects]: [string[], SkippedFile[], string[]] = [[], [], []];
  const seen = new Set<string>();
  const trying = (file: string, action: () => void): void =>
    attempt(action, (reason) => void skipped.push({ file, reason }));

  const takeFile = (file: string, exclusion: string | undefined): void => {
    const reason = exclusion === undefined ? whyNotRead(file) : holdsSql(file) ? exclusion : undefined;
    if (reason !== undefined) skipped.push({ file, reason });
    else if (exclusion === undefined && isRead(file)) files.push(file);
  };
  const takeFolder = (folder: string, exclusion: string | undefined, rules: Gitignore): void => {
    if (isForeign(folder)) return;
    // dbt's artifacts are ignored as a rule, and are what there is to read.
    if (isTargetFolder(folder) || (exclusion === undefined && isProjectFolder(folder))) dbtProjects.push(folder);
    else if (exclusion === undefined) enter(folder, rules.within(folder));
    else if (folderHoldsSql(folder)) skipped.push({ file: folder, reason: exclusion });
  };
  const enter = (folder: string, rules: Gitignore): void => {
    const real = accessing(folder, () => realpathSync(folder));
    if (seen.has(real)) return;
    seen.add(real);
    const listing = list(folder, { hidden: true });
    const exclusion = (path: string, isFolder: boolean): string | undefined => {
      const why = basename(path).startsWith('.')
        ? 'hidden'
        : rules.ignores(path, isFolder)
          ? 'ignored by git'
          : undefined;
      return why && `${why}; name it to have it read`;
    };
    // macOS leaves such a twin, which is not text, beside a file that it copies.
    for (const file of listing.files.filter((path) => !basename(path).startsWith('._')))
      trying(file, () => takeFile(file, exclusion(file, false)));
    for (const inner of listing.folders) trying(inner, () => takeFolder(inner, exclusion(inner, true), rules));
  };

  enter(root, await Gitignore.at(root));
  skipped.sort((a, b) => compareText(a.file, b.file));
  return { files: files.sort(compareText), skipped, dbtProjects: dbtProjects.sort(compareText) };
}
