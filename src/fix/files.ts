// From a project's inputs to the files that are edited.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Input } from '../project/inputs.js';
import { isFile, slashedPath } from '../sources/files.js';
import { readBytes } from '../sources/text-file.js';
import { type Draft, plainDraft } from './draft.js';
import { FileText } from './file-text.js';

const isOnDisk = (name: string): boolean => existsSync(name) && isFile(name);

export function draftOf(input: Input): Draft {
  const bytes = isOnDisk(input.name) ? readBytes(input.name) : Buffer.from(input.read().text);
  return plainDraft(input, new FileText(input.name, bytes));
}

/** A file's name in a diff. Neither `git apply` nor `patch` goes through a link, or up from where it runs. */
export function diffPath(name: string): string {
  if (!isOnDisk(name)) return name;
  const real = realpathSync(name);
  const path = slashedPath(realpathSync('.'), real);
  return path.startsWith('../') || isAbsolute(path) ? slashedPath('/', real) : path;
}
