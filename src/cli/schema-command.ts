import type { DeclaredTableFunction, ScalarFunction } from '../catalog/entries.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import { type TableFact, withFacts } from '../catalog/table-facts.js';
import { type Guess, Survey } from '../infer/survey.js';
import type { Result } from '../report/result.js';
import { errorResult } from '../session/failure.js';
import { createContext } from '../support/context.js';
import { inert } from '../support/text.js';
import { diagnostic } from './diagnostics.js';
import { gatherInputs, type Input, type Inputs } from './inputs.js';
import type { Options } from './options.js';
import { functionDdl, tableDdl, viewDdl } from './schema-ddl.js';
import type { Status, Terminal } from './terminal.js';
import { Workspace, withinStack } from './workspace.js';

const NO_INPUTS: Inputs = { inputs: [], folders: [], catalogs: [] };

function loadedDdl(catalog: SessionCatalog, facts: readonly TableFact[]): string[] {
  const { metastore, functions, tableFunctions, temporaryViews } = catalog;
  const relations = [...metastore.relations.values(), ...temporaryViews.values()];
  const routines = [metastore.functions, metastore.tableFunctions, functions, tableFunctions].flatMap(
    (registry): (ScalarFunction | DeclaredTableFunction)[] => registry.values(),
  );
  return [
    ...relations.flatMap((relation) =>
      relation.kind === 'table' && !relation.table.inferred ? [tableDdl(withFacts(relation.table, facts))] : [],
    ),
    ...routines.flatMap((fn) => functionDdl(fn) ?? []),
    ...relations.flatMap((relation) => (relation.kind === 'view' ? [viewDdl(relation.view)] : [])),
  ];
}

function guessedDdl({ tables, functions }: Guess): string[] {
  const statements = [
    ...tables.map(({ name, table }) => tableDdl(table, name)),
    ...functions.flatMap((fn) => functionDdl(fn) ?? []),
  ];
  const advice =
    '-- Guessed from the SQL. Correct the types, add sizes and partitions, and pass this file to --schema.\n';
  return statements.length > 0 ? [advice, ...statements] : [];
}

function surveyInput(input: Input, workspace: Workspace, survey: Survey): Result[] {
  try {
    return workspace.session.fork().survey(input.read().text, input.name, survey);
  } catch (error) {
    return [{ version: 1, file: input.name, error: errorResult(error) }];
  }
}

/** Prints the catalog that was loaded, then one guess for all that the files use and it lacks. */
export async function schemaCommand(options: Options, terminal: Terminal): Promise<Status> {
  const onlySchema =
    options.schema.length > 0 && options.givenPaths.length === 0 && options.flags.execute === undefined;
  const inputs = onlySchema ? NO_INPUTS : await gatherInputs(options, terminal);
  const workspace = await Workspace.open({ ...options, infer: true }, inputs, terminal);
  const { catalog, conf, facts } = workspace.session;
  const survey = new Survey(createContext(conf.settings), facts);
  const failures = [
    ...workspace.schemaFailures,
    ...workspace.inputs.flatMap((input) => withinStack(surveyInput(input, workspace, survey), terminal)),
  ];
  for (const { error, file } of failures) if (error) terminal.err(diagnostic(error, file, terminal.colour.err));
  const ddl = [...loadedDdl(catalog, facts), ...guessedDdl(survey.solve())].join('\n');
  terminal.out(terminal.isInteractive ? inert(ddl) : ddl);
  return failures.length > 0 ? 2 : 0;
}
