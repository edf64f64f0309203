// Tells dbt's folders from others, without reading a file.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';

export const PROJECT_FILE = 'dbt_project.yml';
/** Any one of these names is common outside dbt. */
const SIGNS = ['manifest.json', 'catalog.json', 'compiled', 'run_results.json', 'partial_parse.msgpack'];

export const isProjectFolder = (path: string): boolean => existsSync(join(path, PROJECT_FILE));
export const isTargetFolder = (path: string): boolean =>
  !isProjectFolder(path) && SIGNS.filter((name) => existsSync(join(path, name))).length > 1;
export const isDbtFolder = (path: string): boolean => isProjectFolder(path) || isTargetFolder(path);

/** `path` in the manner of `model`: absolute, or from the working folder. */
export const spelledLike = (model: string, path: string): string =>
  isAbsolute(model) ? resolve(path) : relative('.', path) || '.';

function nearest(path: string, fits: (folder: string) => boolean): string | undefined {
  for (let folder = resolve(path); ; folder = dirname(folder)) {
    if (fits(folder)) return spelledLike(path, folder);
    if (dirname(folder) === folder) return undefined;
  }
}

export const projectAround = (path: string): string | undefined => nearest(path, isProjectFolder);

/** The folder of artifacts, for a path that is its folder `compiled` or lies within that. */
export function targetAround(path: string): string | undefined {
  const compiled = nearest(path, (folder) => basename(folder) === 'compiled' && isTargetFolder(dirname(folder)));
  return compiled && join(compiled, '..');
}

export const isNearDbt = (path: string): boolean =>
  nearest(path, (folder) => basename(folder) === 'compiled' || isProjectFolder(folder)) !== undefined ||
  isTargetFolder(path);
