import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf } from '../session/failure.js';
import { isFolder, walkFolders } from '../sources/files.js';
import { MAX_TEXT_BYTES, readSource } from '../sources/text-file.js';
import { SqlError } from '../support/errors.js';
import { FORMAT, formatOf, normalized } from './format.js';

const EXTENSION = '.plan';
/** Stands for `..` in the mirror of a path. */
const UP = '_up';

function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

function commonAncestor(folder: string, path: string): string {
  return isWithin(folder, path) || dirname(folder) === folder ? folder : commonAncestor(dirname(folder), path);
}

function changing(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw new SqlError('FAILED_WRITE_FILE', `Cannot change ${path}: ${messageOf(error)}`);
  }
}

/** The folder of golden files, which mirrors the SQL files under `root`. */
export class GoldenStore {
  constructor(
    private readonly folder: string,
    private readonly root: string,
  ) {}

  /** Depends on the file alone, so that it is the same however the file was named. */
  pathFor(sqlFile: string): string {
    return this.mirror(sqlFile) + EXTENSION;
  }

  /** Undefined when there is nothing there. Throws for a file that is not ours to compare with or replace. */
  read(path: string): string | undefined {
    const text = existsSync(path) ? readSource(path, MAX_TEXT_BYTES).text : '';
    if (text === '') return undefined;
    const format = formatOf(text);
    if (format === FORMAT) return normalized(text);
    throw format === undefined
      ? new SqlError('INVALID_GOLDEN_FILE', `${path} does not start as a golden file does. Move or delete it.`)
      : new SqlError(
          'INVALID_GOLDEN_FILE',
          `${path} has format ${format}, and this release reads format ${FORMAT}. Upgrade cte-explain.`,
        );
  }

  /** A reader sees the old file or the new one, never a part. */
  write(path: string, text: string): void {
    const draft = join(dirname(path), `.${process.pid}.draft`);
    changing(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      try {
        writeFileSync(draft, text);
        renameSync(draft, path);
      } finally {
        rmSync(draft, { force: true });
      }
    });
  }

  /** Also removes the folders that this leaves empty. */
  remove(path: string): void {
    changing(path, () => {
      rmSync(path);
      let parent = dirname(path);
      for (; relative(this.folder, parent) !== '' && readdirSync(parent).length === 0; parent = dirname(parent)) {
        rmdirSync(parent);
      }
    });
  }

  /** What may be golden files of SQL under `sqlFolder`, each with the SQL file that it would belong to. */
  candidatesUnder(sqlFolder: string): { readonly golden: string; readonly file: string }[] {
    const mirror = this.mirror(sqlFolder);
    if (!existsSync(mirror) || !isFolder(mirror)) return [];
    const found: string[][] = [];
    walkFolders(mirror, (_, { files, folders }) => {
      found.push(files.filter((path) => path.endsWith(EXTENSION)));
      return folders.filter((path) => basename(path) !== UP);
    });
    return found
      .flat()
      .map((golden) => ({ golden, file: join(sqlFolder, relative(mirror, golden).slice(0, -EXTENSION.length)) }));
  }

  private mirror(path: string): string {
    const fromRoot = isWithin(this.root, path) || isWithin(this.root, this.folder);
    const steps = relative(fromRoot ? this.root : commonAncestor(resolve(this.folder), path), path).split(sep);
    return join(this.folder, ...steps.map((step) => (step === '..' ? UP : step)));
  }
}
