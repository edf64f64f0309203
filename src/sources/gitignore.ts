import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Ignore } from 'ignore';
import { slashedPath } from './files.js';
import { readSource } from './text-file.js';

/** The patterns of one file, which count from `base`. */
interface Layer {
  readonly base: string;
  readonly patterns: Ignore;
}

const pathIn = ({ base }: Layer, path: string): string => slashedPath(base, path);

/** From the repository's root down to the folder's parent. Outside a repository, no parent has a say. */
function parentsOf(folder: string): string[] {
  const parents: string[] = [];
  for (let inner = resolve(folder); !existsSync(join(inner, '.git')); inner = dirname(inner)) {
    if (inner === dirname(inner)) return [];
    parents.unshift(dirname(inner));
  }
  return parents;
}

/** The root of the repository that holds the folder, or else the folder itself. */
export function repositoryOf(folder: string): string {
  return parentsOf(folder)[0] ?? folder;
}

/** The .gitignore files that bear on one folder, outermost first. */
export class Gitignore {
  private constructor(
    private readonly empty: () => Ignore,
    private readonly layers: readonly Layer[],
  ) {}

  /** For a folder that was named outright, which is searched even if a parent ignores it or all that it holds. */
  static async at(folder: string): Promise<Gitignore> {
    const { default: ignore } = await import('ignore');
    const none = new Gitignore(() => ignore({ ignorecase: false, allowRelativePaths: true }), []);
    const above = parentsOf(folder).reduce((rules, parent) => rules.within(parent), none);
    return (above.entering(folder).ignores(join(folder, 'any.sql'), false) ? none : above).within(folder);
  }

  /** The rules for a folder just below. */
  within(folder: string): Gitignore {
    const own = [join(folder, '.git/info/exclude'), join(folder, '.gitignore')]
      .filter(existsSync)
      .map((file) => ({ base: resolve(folder), patterns: this.empty().add(readSource(file).text) }));
    return new Gitignore(this.empty, [...this.entering(folder).layers, ...own]);
  }

  /** A layer that ignores a folder ignores all below it, but this one was named, or an inner layer took it back. */
  private entering(folder: string): Gitignore {
    const layers = this.layers.map((layer) => {
      const path = `${pathIn(layer, folder)}/`;
      if (!layer.patterns.ignores(path)) return layer;
      return {
        ...layer,
        patterns: this.empty()
          .add(layer.patterns)
          .add(`!/${path.replace(/[\\*?[]/g, '\\$&')}`),
      };
    });
    return new Gitignore(this.empty, layers);
  }

  /** The innermost file that speaks of the path decides. */
  ignores(path: string, isFolder: boolean): boolean {
    for (const layer of this.layers.toReversed()) {
      const { ignored, unignored } = layer.patterns.test(pathIn(layer, path) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
