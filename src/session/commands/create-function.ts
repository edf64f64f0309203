import type { DeclaredTableFunction, ScalarFunction } from '../../catalog/entries.js';
import type { ClassFunction } from '../../catalog/guessed.js';
import type { SessionCatalog } from '../../catalog/session-catalog.js';
import { builtInFunction, isDatabricksFunction } from '../../functions/registry.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { qualifiedName } from '../../support/names.js';
import type { CreateFunction } from '../../syntax/statement.js';
import { toField } from '../../types/data-type.js';
import { checkFunction } from './check-function.js';
import { type CommandContext, mayCreate } from './command.js';

/** The result type of a function in a JVM class cannot be known here, so it is guessed or else cannot be called. */
function classFunction(name: readonly string[], className: string): ClassFunction {
  const advice = 'Declare it with RETURNS and LANGUAGE PYTHON, or pass --infer.';
  const resolve = (): never => {
    throw new SqlError('NOT_IMPLEMENTED', `The result type of the class ${className} is not known. ${advice}`);
  };
  return { kind: 'custom', name, builder: { resolve }, className };
}

function define(
  statement: CreateFunction,
  name: readonly string[],
  { context: { settings } }: CommandContext,
): ScalarFunction | DeclaredTableFunction {
  const { body, returns, parameters, deterministic, span } = statement;
  const columns = returns?.kind === 'table' ? returns.columns.map(toField) : [];
  if (body.kind === 'class') return classFunction(name, body.className);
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
    return { kind: 'sql', name, parameters, returns: returns?.type, body: expression, settings };
  }
  if (body.kind === 'query')
    return {
      kind: 'sqlTable',
      name,
      parameters,
      columns: columns.length > 0 ? columns : undefined,
      body: body.query,
      span,
      settings,
    };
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

function register(
  home: Registries,
  name: readonly string[],
  fn: ScalarFunction | DeclaredTableFunction | undefined,
): void {
  home.functions.delete(name);
  home.tableFunctions.delete(name);
  if (fn?.kind === 'pythonTable' || fn?.kind === 'sqlTable') home.tableFunctions.set(name, fn);
  else if (fn) home.functions.set(name, fn);
}

function checkNotBuiltIn({ name, temporary, replace }: CreateFunction, { context: { spark } }: CommandContext): void {
  const shown = qualifiedName(name);
  if (!temporary || !builtInFunction(shown) || isDatabricksFunction(shown) || spark.lacksFunction(shown)) return;
  const condition = replace
    ? 'USER_DEFINED_FUNCTIONS.CANNOT_REPLACE_NON_SQL_UDF_WITH_SQL_UDF'
    : 'ROUTINE_ALREADY_EXISTS';
  throw new SqlError(condition, `\`${shown}\` is the name of a built-in function.`);
}

export function createFunction(statement: CreateFunction, context: CommandContext): void {
  const [home, name] = functionHome(statement.name, statement.temporary, context.catalog);
  const previous = home.functions.get(name) ?? home.tableFunctions.get(name);
  if (!mayCreate(statement, previous !== undefined, 'ROUTINE_ALREADY_EXISTS')) return;
  const fn = define(statement, name, context);
  register(home, name, fn);
  if (context.inSchema || (fn.kind !== 'sql' && fn.kind !== 'sqlTable')) return;
  try {
    checkNotBuiltIn(statement, context);
    checkFunction(fn, statement.span, context);
  } catch (error) {
    register(home, name, previous);
    throw error;
  }
}
