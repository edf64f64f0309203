// From a project's inputs to the files that are edited.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import type { Input } from '../project/inputs.js';
import { projectAround, targetAround } from '../sources/dbt/folders.js';
import type { ModelEdits } from '../sources/dbt/model-code.js';
import { isFile, slashedPath } from '../sources/files.js';
import { readBytes } from '../sources/text-file.js';
import { type Draft, plainDraft } from './draft.js';
import { FileText } from './file-text.js';

const isOnDisk = (name: string): boolean => existsSync(name) && isFile(name);

/** `edits` are those that the run has made to dbt models so far. */
export async function draftOf(input: Input, edits: ModelEdits = new Map()): Promise<Draft> {
  const { name, model } = input;
  if (model) return (await import('./dbt-draft.js')).modelDraft(input, model, edits);
  const draft = plainDraft(
    input,
    new FileText(name, isOnDisk(name) ? readBytes(name) : Buffer.from(input.read().text)),
  );
  const isCompiled = resolve(name).includes(`${sep}compiled${sep}`) && (projectAround(name) ?? targetAround(name));
  if (!isCompiled) return draft;
  return { ...draft, with: () => 'dbt writes this file, and no manifest leads to its source. Run `dbt compile`' };
}

/** A file's name in a diff. Neither `git apply` nor `patch` goes through a link, or up from where it runs. */
export function diffPath(name: string): string {
  if (!isOnDisk(name)) return name;
  const real = realpathSync(name);
  const path = slashedPath(realpathSync('.'), real);
  return path.startsWith('../') || isAbsolute(path) ? slashedPath('/', real) : path;
}
