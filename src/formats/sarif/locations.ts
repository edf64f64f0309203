// Places as GitHub code scanning wants them: a path from the repository's root, a whole region, and a hash of the line.
import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location } from 'sarif';
import type { Place } from '../../report/place.js';
import { isFile, slashedPath } from '../../sources/files.js';
import { repositoryOf } from '../../sources/gitignore.js';
import { readSource } from '../../sources/text-file.js';
import { SqlError } from '../../support/errors.js';

const HASHED_LENGTH = 100;
const END_OF_FILE = '\uffff';

/**
 * For each line, the hash by which GitHub follows an alert from commit to commit. Its upload action warns of any other.
 * That is a polynomial in 37 over the next 100 characters but for blanks, and a count that tells equal ones apart.
 */
function lineHashes(lines: readonly string[]): (line: number) => string {
  const dense = lines.map((line) => line.replace(/[ \t]/g, ''));
  const text = dense.join('\n') + END_OF_FILE;
  const seen = new Map<string, number>();
  let start = 0;
  const windows = dense.map(({ length }) => {
    const window = text.slice(start, start + HASHED_LENGTH).padEnd(HASHED_LENGTH, '\0');
    start += length + 1;
    seen.set(window, (seen.get(window) ?? 0) + 1);
    return { window, count: seen.get(window) };
  });
  return (line) => {
    const { window = '', count = 1 } = windows[line - 1] ?? {};
    const hash = window.split('').reduce((sum, unit) => BigInt.asUintN(64, sum * 37n + BigInt(unit.charCodeAt(0))), 0n);
    return `${hash.toString(16)}:${count}`;
  };
}

/** Text from -e or a pipe has no file, nor has a file that could not be read. */
function linesOf(file: string): string[] {
  try {
    return isFile(file) ? readSource(file).text.split(/\r\n|[\r\n]/) : [];
  } catch (error) {
    if (error instanceof SqlError) return [];
    throw error;
  }
}

export class Locations {
  private readonly root = process.env.GITHUB_WORKSPACE || repositoryOf('.');
  private readonly files = new Map<string, { lines: readonly string[]; hashOf: (line: number) => string }>();

  /** `column` and `length` narrow it from the whole line. */
  location(place: Place & { column?: number | undefined; length?: number | undefined }): Location {
    const startLine = lineOf(place);
    const text = this.read(place.file).lines[startLine - 1] ?? '';
    const { column, length = 1 } = place.cell === undefined ? place : {};
    const startColumn = column ?? Math.max(text.search(/\S/), 0) + 1;
    const endColumn = column === undefined ? Math.max(text.trimEnd().length + 1, startColumn) : column + length;
    const region = { startLine, startColumn, endLine: startLine, endColumn };
    return { physicalLocation: { artifactLocation: { uri: this.uriOf(place.file) }, region } };
  }

  hash(place: Place): string {
    return this.read(place.file).hashOf(lineOf(place));
  }

  private uriOf(file: string): string {
    const path = slashedPath(this.root, file);
    if (path.startsWith('../') || isAbsolute(path)) return pathToFileURL(resolve(file)).href;
    return path.split('/').map(encodeURIComponent).join('/');
  }

  private read(file: string): { lines: readonly string[]; hashOf: (line: number) => string } {
    const known = this.files.get(file);
    if (known) return known;
    const lines = linesOf(file);
    const read = { lines, hashOf: lineHashes(lines) };
    this.files.set(file, read);
    return read;
  }
}

/** A line of a notebook's cell is no line of its file. */
function lineOf({ cell, line = 1 }: Place): number {
  return cell === undefined ? line : 1;
}
