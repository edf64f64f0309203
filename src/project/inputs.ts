// From paths to the files that they stand for.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '../session/failure.js';
import { isNearDbt } from '../sources/dbt/folders.js';
import { isFolder } from '../sources/files.js';
import { type SkippedFile, searchFolder } from '../sources/search.js';
import { decodeSource, readSource } from '../sources/text-file.js';
import { compareText, distinctBy } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import type { Source } from '../support/source.js';
import type { DbtInputs } from './dbt/inputs.js';
import type { Model } from './dbt/models.js';
import { excluding } from './exclude.js';
import type { ProjectSpec } from './spec.js';

/** Read only when its turn comes, so that one unreadable file does not stop the others. */
export interface Input {
  readonly name: string;
  /** It was found in a folder, and not named itself. */
  readonly found?: boolean;
  /** Set for what dbt compiled. `name` is then the path of the compiled file, which need not exist. */
  readonly model?: Model;
  read(): Source;
}

export interface Inputs {
  readonly inputs: readonly Input[];
  /** The folders that were named. */
  readonly folders: readonly string[];
  /** The catalogs of the dbt projects that were named. */
  readonly catalogs: readonly string[];
  /** Those of dbt projects that lie among other SQL, of whose tables they say nothing. */
  readonly partialCatalogs: readonly string[];
  readonly skipped: readonly SkippedFile[];
}

const NOTHING: Inputs = { inputs: [], folders: [], catalogs: [], partialCatalogs: [], skipped: [] };
const STDIN = '<stdin>';

export const fileInput = (name: string, found: boolean): Input => ({ name, found, read: () => readSource(name) });
const textInput = (source: Source): Input => ({ name: source.name, read: () => source });
const only = (input: Input): Inputs => ({ ...NOTHING, inputs: [input] });

function merged(all: readonly Inputs[]): Inputs {
  const inputs = distinctBy(
    all.flatMap((one) => one.inputs),
    (input) => resolve(input.name),
  );
  const read = new Set(inputs.map((input) => resolve(input.name)));
  const skipped = all.flatMap((one) => one.skipped).filter(({ file }) => !read.has(resolve(file)));
  return {
    inputs,
    folders: all.flatMap((one) => one.folders),
    catalogs: [...new Set(all.flatMap((one) => one.catalogs))],
    partialCatalogs: [...new Set(all.flatMap((one) => one.partialCatalogs))],
    skipped: distinctBy(skipped, ({ file }) => resolve(file)),
  };
}

type Wanted = Pick<ProjectSpec, 'paths' | 'piped' | 'execute' | 'exclude' | 'also' | 'steady' | 'select'>;

/** dbt's readers are loaded only where there is a sign of dbt. */
type Dbt = () => Promise<DbtInputs>;

/** A fault of one path, which leaves the others to be planned. */
const isLocal = (error: unknown): error is SqlError =>
  error instanceof SqlError && error.condition !== 'INVALID_SELECTOR';

function nestedDbtInputs(folder: string, dbt: DbtInputs): Inputs {
  try {
    const { catalogs, ...found } = dbt.at(folder) ?? NOTHING;
    return { ...NOTHING, ...found, partialCatalogs: catalogs };
  } catch (error) {
    if (!isLocal(error)) throw error;
    const uncompiled = 'a dbt project that is not compiled; run `dbt compile` in it';
    const reason = error.condition === 'DBT_NOT_COMPILED' ? uncompiled : messageOf(error);
    return { ...NOTHING, skipped: [{ file: folder, reason }] };
  }
}

async function folderInputs(folder: string, dbt: Dbt): Promise<Inputs> {
  const { files, skipped, dbtProjects } = await searchFolder(folder);
  const own = { ...NOTHING, inputs: files.map((file) => fileInput(file, true)), skipped };
  const nested = await Promise.all(dbtProjects.map(async (project) => nestedDbtInputs(project, await dbt())));
  const all = merged([own, ...nested]);
  return { ...all, inputs: all.inputs.toSorted((a, b) => compareText(a.name, b.name)) };
}

async function inputsAt(path: string, dbt: Dbt, found = false): Promise<Inputs> {
  const near = isNearDbt(path) ? await dbt() : undefined;
  const models = near?.at(path);
  if (models) return { ...NOTHING, ...models, folders: existsSync(path) && isFolder(path) ? [path] : [] };
  const catalogs = near?.catalogsAround(path) ?? [];
  if (!isFolder(path)) return { ...only(fileInput(path, found)), catalogs };
  return { ...(await folderInputs(path, dbt)), folders: [path], catalogs };
}

/** A path that cannot be read becomes an input that fails in its turn. */
async function expand(path: string, dbt: Dbt, found = false): Promise<Inputs> {
  try {
    return await inputsAt(path, dbt, found);
  } catch (error) {
    if (!isLocal(error)) throw error;
    const read = (): Source => {
      throw error;
    };
    return only({ name: path, read });
  }
}

/** In the order of the paths, and within a folder by name. */
export async function inputsOf(spec: Wanted): Promise<Inputs> {
  const { paths, piped = new Uint8Array(), execute, exclude, also = [], select = [] } = spec;
  let loaded: Promise<DbtInputs> | undefined;
  const dbt: Dbt = () => {
    loaded ??= import('./dbt/inputs.js').then(({ DbtInputs }) => new DbtInputs(spec));
    return loaded;
  };
  const stdin = only({ name: STDIN, read: () => decodeSource(STDIN, piped) });
  // A selector needs the whole project, and would blame itself for one that cannot be read.
  const open = select.length > 0 ? inputsAt : expand;
  const found = await Promise.all(paths.map((path) => (path === '-' ? stdin : open(path, dbt))));
  const named = exclude ? await Promise.all(found.map((some) => excluding(some, exclude))) : found;
  const known = new Set(named.flatMap(({ inputs }) => inputs.map(({ name }) => resolve(name))));
  const others = await Promise.all(
    also.filter((file) => !known.has(resolve(file))).map((file) => expand(file, dbt, true)),
  );
  const executed = execute === undefined ? [] : [only(textInput({ name: '<execute>', text: execute }))];
  const all = merged([...named, ...others.map(({ inputs }) => ({ ...NOTHING, inputs })), ...executed]);
  return select.length > 0 || loaded ? (await dbt()).settled(all) : all;
}
