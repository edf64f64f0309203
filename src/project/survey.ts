// A project's catalog as DDL: what was loaded, then one guess for all that its files use and that lacks.
import type { DeclaredTableFunction, ScalarFunction } from '../catalog/entries.js';
import { keyOf } from '../catalog/names.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import { type TableFact, withFacts } from '../catalog/table-facts.js';
import { type Guess, Survey } from '../infer/survey.js';
import type { Result } from '../report/result.js';
import { createContext } from '../support/context.js';
import { functionDdl, tableDdl, viewDdl } from './ddl.js';
import type { Workspace } from './workspace.js';

export interface Surveyed {
  readonly ddl: string;
  readonly failures: readonly Result[];
}

function loadedDdl(catalog: SessionCatalog, facts: readonly TableFact[], { tables }: Guess): string[] {
  const guessed = new Set(tables.map(({ name }) => keyOf(name)));
  const { metastore, functions, tableFunctions, temporaryViews } = catalog;
  const relations = [...metastore.relations.values(), ...temporaryViews.values()];
  const routines = [metastore.functions, metastore.tableFunctions, functions, tableFunctions].flatMap(
    (registry): (ScalarFunction | DeclaredTableFunction)[] => registry.values(),
  );
  return [
    ...relations.flatMap((relation) =>
      relation.kind === 'table' && !relation.table.inferred && !guessed.has(keyOf(relation.table.name))
        ? [tableDdl(withFacts(relation.table, facts))]
        : [],
    ),
    ...routines.flatMap((fn) => functionDdl(fn) ?? []),
    ...relations.flatMap((relation) => (relation.kind === 'view' ? [viewDdl(relation.view)] : [])),
  ];
}

function guessedDdl({ tables, functions }: Guess): string[] {
  const statements = [
    ...tables.map(({ name, table }) => tableDdl(table, name)),
    ...functions.flatMap(({ entry }) => functionDdl(entry) ?? []),
  ];
  const advice =
    '-- Guessed from the SQL. Correct the types, add sizes and partitions, and pass this file to --schema.\n';
  return statements.length > 0 ? [advice, ...statements] : [];
}

export async function surveyProject(workspace: Workspace): Promise<Surveyed> {
  const { session, found, schemaFailures } = workspace;
  const survey = new Survey(createContext(session.conf.settings), session.facts);
  const failures = [schemaFailures];
  for (const input of found.inputs) failures.push(await workspace.survey(input, survey));
  const guess = survey.solve();
  const ddl = [...loadedDdl(session.catalog, session.facts, guess), ...guessedDdl(guess)].join('\n');
  return { ddl, failures: failures.flat() };
}
