import { resolve } from 'node:path';
import { dbtCatalogAbove, findDbtProject } from '../sources/dbt.js';
import { isFolder } from '../sources/files.js';
import { sqlFilesUnder } from '../sources/sql-files.js';
import { decodeSource, readSource } from '../sources/text-file.js';
import { distinctBy } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import type { Source } from '../support/source.js';
import type { Options } from './options.js';
import type { Terminal } from './terminal.js';
import { usageError } from './values.js';

/** Read only when its turn comes, so that one unreadable file does not stop the others. */
export interface Input {
  readonly name: string;
  /** It was found in a folder, and not named itself. */
  readonly found?: boolean;
  read(): Source;
}

export interface Inputs {
  readonly inputs: readonly Input[];
  /** The folders that were named. */
  readonly folders: readonly string[];
  /** The catalogs of the dbt projects among them. */
  readonly catalogs: readonly string[];
}

const STDIN = '<stdin>';

const fileInput = (name: string, found: boolean): Input => ({ name, found, read: () => readSource(name) });
const textInput = (source: Source): Input => ({ name: source.name, read: () => source });
const bytesInput = (bytes: Uint8Array = new Uint8Array()): Input => ({
  name: STDIN,
  read: () => decodeSource(STDIN, bytes),
});
const only = (input: Input): Inputs => ({ inputs: [input], folders: [], catalogs: [] });

function expand(path: string): Inputs {
  try {
    const catalogs = [dbtCatalogAbove(path) ?? []].flat();
    if (!isFolder(path)) return { ...only(fileInput(path, false)), catalogs };
    const dbt = findDbtProject(path);
    const files = (dbt?.models ?? sqlFilesUnder(path)).map((file) => fileInput(file, true));
    const inputs = [...files, ...(dbt?.embeddedModels ?? []).map(textInput)];
    return { inputs, folders: [path], catalogs: dbt?.catalog ? [dbt.catalog] : catalogs };
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    const read = (): Source => {
      throw error;
    };
    return only({ name: path, read });
  }
}

function merged(all: readonly Inputs[]): Inputs {
  return {
    inputs: distinctBy(
      all.flatMap((one) => one.inputs),
      (input) => resolve(input.name),
    ),
    folders: all.flatMap((one) => one.folders),
    catalogs: [...new Set(all.flatMap((one) => one.catalogs))],
  };
}

export function filesAt(paths: readonly string[]): Inputs {
  return merged(paths.map(expand));
}

/** With no path: standard input if something is piped in, or else the config file's paths. */
export async function gatherInputs({ flags, givenPaths, paths }: Options, terminal: Terminal): Promise<Inputs> {
  const executed = flags.execute === undefined ? [] : [only(textInput({ name: '<execute>', text: flags.execute }))];
  if (givenPaths.length + executed.length > 0) {
    const piped = givenPaths.includes('-') ? await terminal.input(true) : undefined;
    return merged([...givenPaths.map((path) => (path === '-' ? only(bytesInput(piped)) : expand(path))), ...executed]);
  }
  const piped = await terminal.input(false);
  if (piped?.length || (piped && paths.length === 0)) return only(bytesInput(piped));
  if (paths.length > 0) return filesAt(paths);
  throw usageError('There is nothing to explain. Name a SQL file or a folder, pass -e, or see --help.');
}
