// Golden files on disk. Another update may be at work in the same folder, so what has just vanished is no fault.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { messageOf } from '../session/failure.js';
import { MAX_TEXT_BYTES, readSource } from '../sources/text-file.js';
import { compareText, isRecord } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { FORMAT, type Golden, normalized, readGolden } from './format.js';

export const EXTENSION = '.plan';
const WRITE_ATTEMPTS = 5;

const REASONS: ReadonlyMap<unknown, string> = new Map([
  ['ENOSPC', 'the disk is full'],
  ['EDQUOT', 'the disk quota is used up'],
  ['EFBIG', 'it would be larger than a file may be here'],
  ['EROFS', 'the disk is read-only'],
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['ENOTDIR', 'part of its path is not a folder'],
  ['EEXIST', 'part of its path is not a folder'],
  ['ENAMETOOLONG', 'its name is too long'],
  ['ELOOP', 'its symbolic links form a loop'],
]);

const codeOf = (error: unknown): unknown => (isRecord(error) ? error.code : undefined);

/** Undefined where a file is at fault. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (typeof codeOf(error) === 'string' || error instanceof SqlError) return undefined;
    throw error;
  }
}

export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path));

/** With the links resolved in as much of it as exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  return (
    attempt(() => realpathSync(full)) ?? (dirname(full) === full ? full : join(realPath(dirname(full)), basename(full)))
  );
}

/** The symbolic link on the way to `path` that leads nowhere, if there is one. */
function brokenLink(path: string): string | undefined {
  if (existsSync(path) || dirname(path) === path) return undefined;
  return attempt(() => lstatSync(path))?.isSymbolicLink() ? path : brokenLink(dirname(path));
}

/** Certainly not there, as opposed to out of reach: behind a closed folder, or a link to a disk that is not mounted. */
export function isGone(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    return (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') && brokenLink(path) === undefined;
  }
}

export interface Stored extends Golden {
  readonly text: string;
}

/** Undefined when there is nothing there. Throws for a file that is not ours to compare with or replace. */
export function readStored(path: string): Stored | undefined {
  const link = brokenLink(path);
  if (link) throw new SqlError('PATH_NOT_FOUND', `${link} is a symbolic link to something that does not exist.`);
  let text: string;
  try {
    text = normalized(readSource(path, MAX_TEXT_BYTES).text);
  } catch (error) {
    const isAbsent = error instanceof SqlError && error.condition === 'PATH_NOT_FOUND';
    if (isAbsent || (isGone(path) && !existsSync(path))) return undefined;
    throw error;
  }
  if (text === '\n') return undefined;
  const golden = readGolden(text);
  const invalid = (problem: string): SqlError => new SqlError('INVALID_GOLDEN_FILE', `${path} ${problem}`);
  if (!golden) throw invalid('does not start as a golden file does. Move or delete it.');
  if (golden.format > FORMAT)
    throw invalid(`has format ${golden.format}, and this release reads up to format ${FORMAT}. Upgrade cte-explain.`);
  return { ...golden, text };
}

/** The golden files in a folder and below it that this release can read, each once however many links lead to it. */
export function* storedUnder(folder: string, seen = new Set<string>()): Generator<[path: string, golden: Golden]> {
  if (seen.size === seen.add(realPath(folder)).size) return;
  for (const name of attempt(() => readdirSync(folder))?.sort(compareText) ?? []) {
    const path = join(folder, name);
    if (statOf(path)?.isDirectory()) {
      if (name !== '.git' && name !== 'node_modules') yield* storedUnder(path, seen);
    } else if (name.endsWith(EXTENSION) && statOf(path)?.isFile()) {
      const golden = attempt(() => readStored(path));
      if (golden) yield [path, golden];
    }
  }
}

export function writeFailure(verb: string, path: string, error: unknown): SqlError {
  const reason = REASONS.get(codeOf(error)) ?? messageOf(error);
  return new SqlError(
    'FAILED_WRITE_FILE',
    `Cannot ${verb} ${path}: ${reason}.${existsSync(path) ? ' It is unchanged.' : ''}`,
  );
}

/** Processes in different containers may share a folder and an id. */
export function draftBeside(path: string): string {
  return join(dirname(path), `.${process.pid}-${Math.random().toString(36).slice(2)}.draft`);
}

/** A reader sees the old file or the new one, never a part. A link is written through. */
export function writeStored(path: string, text: string): void {
  const real = realPath(path);
  const draft = draftBeside(real);
  for (let tries = 1; ; tries++) {
    try {
      mkdirSync(dirname(real), { recursive: true });
      writeFileSync(draft, text);
      renameSync(draft, real);
      return;
    } catch (error) {
      attempt(() => rmSync(draft));
      if (codeOf(error) !== 'ENOENT' || tries === WRITE_ATTEMPTS) throw writeFailure('write', path, error);
    }
  }
}

/** Also removes the folders below `top` that this leaves empty. One that is not empty, or is a link, refuses. */
export function removeStored(path: string, top: string): void {
  try {
    rmSync(path, { force: true });
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw writeFailure('remove', path, error);
  }
  const removes = (folder: string): boolean =>
    attempt(() => {
      if (lstatSync(folder).isDirectory()) rmdirSync(folder);
      return !existsSync(folder);
    }) ?? false;
  let parent = dirname(path);
  while (relative(top, parent) !== '' && removes(parent)) parent = dirname(parent);
}
