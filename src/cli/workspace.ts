import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Result } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import type { Extension } from '../session/extensions.js';
import { errorResult, messageOf, STACK_OVERFLOW } from '../session/failure.js';
import { Session } from '../session/session.js';
import { loadSchemaPath } from '../sources/load.js';
import { isRecord } from '../support/collections.js';
import { SqlError } from '../support/errors.js';
import { oneLine } from '../support/text.js';
import type { Input, Inputs } from './inputs.js';
import type { Options } from './options.js';
import { NeedsDeepStack, type Terminal } from './terminal.js';
import { commaList, moment, size } from './values.js';

const isExtension = (value: unknown): value is Extension => typeof value === 'function';

async function loadExtension(path: string): Promise<Extension> {
  const failure = (problem: string): SqlError =>
    new SqlError('EXTENSION_FAILED', `The extension ${path} cannot be loaded: ${problem}`);
  const module: unknown = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw failure(messageOf(error));
  });
  if (isRecord(module) && isExtension(module.default)) return module.default;
  throw failure('its default export must be a function.');
}

async function buildSession(options: Options, hasSchema: boolean): Promise<Session> {
  const builder = Session.builder().infer(options.infer || !hasSchema);
  for (const [key, value] of options.settings) builder.config(key, value);
  for (const [name, value] of options.variables) builder.variable(name, value);
  for (const [table, text] of options.sizes) builder.size(table, size(table, text));
  for (const [table, text] of options.partitionedBy) builder.partitionedBy(table, commaList(text));
  if (options.now !== undefined) builder.now(moment(options.now));
  for (const path of options.flags.extension ?? []) builder.withExtensions(await loadExtension(path), path);
  return builder.build();
}

async function loadSchemas(
  session: Session,
  paths: readonly string[],
): Promise<{ schemaFiles: ReadonlySet<string>; failures: Result[] }> {
  const schemaFiles = new Set<string>();
  const failures: Result[] = [];
  const { catalogManager: place } = session;
  const home = { currentCatalog: place.currentCatalog, currentDatabase: place.currentDatabase };
  let used = home;
  for (const path of paths) {
    const { tables, ddl } = await loadSchemaPath(path).catch((error: unknown) => {
      failures.push({ version: 1, file: path, error: errorResult(error) });
      return { tables: [], ddl: [] };
    });
    for (const table of tables) session.catalog.addTable(table);
    for (const { name, text } of ddl) {
      schemaFiles.add(resolve(name));
      for (const failure of session.loadSchema(text, name)) failures.push(failure);
      // A USE holds for the rest of its own schema file, and the last one also for the queries.
      const { currentCatalog, currentDatabase } = place;
      if (currentCatalog !== home.currentCatalog || currentDatabase !== home.currentDatabase)
        used = { currentCatalog, currentDatabase };
      Object.assign(place, home);
    }
  }
  Object.assign(place, used);
  return { schemaFiles, failures };
}

/** The session that the options and the schema describe, and the files to run in it. */
export class Workspace {
  private started = 0;

  private constructor(
    readonly session: Session,
    /** Without the schema's own files, where those were merely found in a folder. */
    readonly inputs: readonly Input[],
    /** With any of these, nothing should be explained: the plans would be for another schema than the one meant. */
    readonly schemaFailures: readonly Result[],
    private readonly terminal: Terminal,
  ) {}

  static async open(options: Options, { inputs, catalogs }: Inputs, terminal: Terminal): Promise<Workspace> {
    const paths = options.schema.length > 0 ? options.schema : catalogs;
    const session = await buildSession(options, paths.length > 0);
    const { schemaFiles, failures } = await loadSchemas(session, paths);
    const queries = inputs.filter((input) => !input.found || !schemaFiles.has(resolve(input.name)));
    return new Workspace(session, queries, withinStack(failures, terminal), terminal);
  }

  /** Each file starts from the schema and the options. */
  explain(input: Input, options: ExplainOptions): Result[] {
    this.terminal.progress(`${++this.started}/${this.inputs.length} ${oneLine(input.name)}`);
    let results: Result[];
    try {
      results = this.session.fork().explain(input.read().text, { ...options, file: input.name });
    } catch (error) {
      results = [{ version: 1, file: input.name, error: errorResult(error) }];
    }
    return withinStack(results, this.terminal);
  }
}

export function withinStack(results: Result[], terminal: Terminal): Result[] {
  if (!terminal.hasDeepStack && results.some((result) => result.error?.condition === STACK_OVERFLOW))
    throw new NeedsDeepStack();
  return results;
}
