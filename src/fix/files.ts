// From a project's inputs to the files that are edited.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import type { Input, Inputs } from '../project/inputs.js';
import type { ProjectSpec } from '../project/spec.js';
import { projectAround, targetAround } from '../sources/dbt/folders.js';
import type { ModelEdits } from '../sources/dbt/model-code.js';
import { isFile, slashedPath } from '../sources/files.js';
import { readBytes } from '../sources/text-file.js';
import { distinctBy } from '../support/collections.js';
import { type Draft, plainDraft } from './draft.js';
import { FileText } from './file-text.js';

const isOnDisk = (name: string): boolean => existsSync(name) && isFile(name);

/** A search of a folder leaves ephemeral models out, as they never run by themselves. Here each comes before its readers. */
export async function inputsToFix({ inputs, folders }: Inputs, spec: ProjectSpec): Promise<readonly Input[]> {
  if (spec.select?.length || !inputs.some(({ model }) => model)) return inputs;
  const { ephemeralsIn } = await import('./dbt-draft.js');
  const all = inputs.flatMap((input) => [...(input.model ? ephemeralsIn(input.model, folders) : []), input]);
  return distinctBy(all, ({ name }) => name);
}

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
