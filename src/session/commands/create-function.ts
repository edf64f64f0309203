import type { DeclaredTableFunction, ScalarFunction } from '../../catalog/entries.js';
import type { SessionCatalog } from '../../catalog/session-catalog.js';
import { SqlError, unsupported } from '../../support/errors.js';
import type { CreateFunction } from '../../syntax/statement.js';
import { type CommandContext, mayCreate } from './command.js';

function define(
  statement: CreateFunction,
  name: readonly string[],
): ScalarFunction | DeclaredTableFunction | undefined {
  const { body, returns, parameters, deterministic, span } = statement;
  const columns =
    returns?.kind === 'table' ? returns.columns.map(({ name, type, nullable }) => ({ name, type, nullable })) : [];
  if (body.kind === 'class') return undefined;
  if (body.kind === 'code') {
    if (body.language !== 'python') throw unsupported(`functions in ${body.language}`, span);
    if (returns?.kind === 'scalar')
      return { kind: 'python', name, returns: returns.type, deterministic: deterministic ?? true };
    if (columns.length > 0)
      return {
        kind: 'pythonTable',
        name,
        columns,
        deterministic: deterministic ?? false,
        analyze: () => ({ columns }),
      };
    throw new SqlError(
      'USER_DEFINED_FUNCTIONS.NOT_A_VALID_RETURN_TYPE',
      'A Python function needs RETURNS with a type, or with TABLE and its columns.',
    );
  }
  if (returns?.kind !== 'table') {
    const expression =
      body.kind === 'query' ? { kind: 'ScalarQuery' as const, query: body.query, span } : body.expression;
    return { kind: 'sql', name, parameters, returns: returns?.type, body: expression };
  }
  if (body.kind === 'query')
    return { kind: 'sqlTable', name, parameters, columns: columns.length > 0 ? columns : undefined, body: body.query };
  throw new SqlError(
    'USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY',
    'A function that returns a table needs a query as its body.',
  );
}

type Registries = Pick<SessionCatalog, 'functions' | 'tableFunctions'>;

/** Where a function of this name is kept, and under what name. */
export function functionHome(
  name: readonly string[],
  temporary: boolean,
  catalog: SessionCatalog,
): [Registries, readonly string[]] {
  return temporary ? [catalog, name] : [catalog.metastore, catalog.manager.qualify(name)];
}

/** A function in a JVM class is left undeclared, because its result type cannot be known here. */
export function createFunction(statement: CreateFunction, { catalog }: CommandContext): void {
  const [home, name] = functionHome(statement.name, statement.temporary, catalog);
  const exists = (home.functions.get(name) ?? home.tableFunctions.get(name)) !== undefined;
  if (!mayCreate(statement, exists, 'ROUTINE_ALREADY_EXISTS')) return;
  const definition = define(statement, name);
  home.functions.delete(name);
  home.tableFunctions.delete(name);
  if (definition?.kind === 'pythonTable' || definition?.kind === 'sqlTable') home.tableFunctions.set(name, definition);
  else if (definition) home.functions.set(name, definition);
}
