import type { CatalogReader } from '../catalog/entries.js';
import type { CteDeclaration, Substitution } from '../cte/decision.js';
import type { Expression, Literal } from '../ir/expression.js';
import type { LogicalPlan } from '../ir/plan.js';
import { outputOf } from '../ir/schema.js';
import type { Context } from '../support/context.js';
import { INLINE_CTE_IN_COMMANDS } from '../support/settings/analysis.js';
import type { Expr } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';
import type { Field } from '../types/data-type.js';
import { checkFileSources } from './checks/file-sources.js';
import { resolveRoot } from './ctes/placement.js';
import type { Environment, TemporaryObject } from './environment.js';
import { resolveExpression } from './expressions/resolve.js';
import { emptyScope } from './expressions/scope.js';
import { checkSqlCallsExpanded, inlineSqlCalls } from './expressions/sql-function.js';
import { settlePaths } from './expressions/variant-path.js';
import { changesRowsItself } from './iceberg/target.js';
import { resolveQuery } from './query.js';

export interface AnalyzeOptions {
  /** Values for `:name`. */
  readonly parameters?: ReadonlyMap<string, Literal> | undefined;
}

/** Its type is CHAR or VARCHAR where it passes on such a column. */
export interface StoredColumn extends Field {
  /** Its name is the text of its expression. */
  readonly unnamed: boolean;
}

export interface Analysis {
  readonly plan: LogicalPlan;
  readonly ctes: CteDeclaration[];
  /** Why Spark would keep no CTE of this statement, if so. */
  readonly substitution?: Substitution | undefined;
  /** The output as CREATE stores it. */
  readonly columns: readonly StoredColumn[];
  readonly temporaries: readonly TemporaryObject[];
}

function newEnvironment(catalog: CatalogReader, context: Context, options: AnalyzeOptions): Environment {
  return {
    context: { ...context, currentDatabase: catalog.currentDatabase },
    catalog,
    parameters: options.parameters ?? new Map(),
    state: {
      declarations: new Map(),
      correlatedBodies: new Map(),
      randomCtes: new Set(),
      referencedIds: new Set(),
      referencedLists: new Set(),
      firstReads: new Map(),
      staleIds: new Map(),
      charTypes: new Map(),
      unnamedIds: new Set(),
      repeatedIds: new Set(),
      temporaries: [],
      expansions: 0,
      pathMentions: 0,
    },
    enclosing: [],
    resolveQuery,
  };
}

function substitutionFor(query: Query, env: Environment): Substitution | undefined {
  const { context } = env;
  const command = query.kind === 'WithQuery' ? query.child : query;
  const recursive = query.kind === 'WithQuery' && query.recursive;
  if (command.kind === 'MultiInsert' && !recursive) return 'multi-insert';
  const changesRows = command.kind === 'Merge' || command.kind === 'Update' || command.kind === 'Delete';
  if (changesRows && changesRowsItself(command, env)) return 'row-level-write';
  const writes = command.kind === 'Insert' || command.kind === 'InsertDirectory' || command.kind === 'MultiInsert';
  if ((writes || command.kind === 'Merge') && context.spark.has('substitutesCtesInCommands')) return 'command';
  return writes && context.settings.get(INLINE_CTE_IN_COMMANDS) ? 'legacy-command' : undefined;
}

/** A WITH before an INSERT belongs to the query that is written. */
function withInsideWrite(query: Query): Query {
  if (query.kind !== 'WithQuery' || query.child.kind !== 'Insert') return query;
  return { ...query.child, child: { ...query, child: query.child.child } };
}

/** Resolves names and types, and checks all that Spark's analyzer checks. */
export function analyze(
  query: Query,
  catalog: CatalogReader,
  context: Context,
  options: AnalyzeOptions = {},
): Analysis {
  const outermost = newEnvironment(catalog, context, options);
  const env = { ...outermost, substitution: substitutionFor(query, outermost) };
  const plan = settlePaths(resolveRoot(withInsideWrite(query), env), env);
  checkSqlCallsExpanded(plan, env);
  checkFileSources(plan);
  const { declarations, charTypes, unnamedIds, temporaries } = env.state;
  const columns = outputOf(plan).map(({ id, name, type, nullable }) => ({
    name,
    type: charTypes.get(id) ?? type,
    nullable,
    unnamed: unnamedIds.has(id),
  }));
  return { plan, ctes: [...declarations.values()], substitution: env.substitution, columns, temporaries };
}

/** Resolves an expression that reads no table, such as the value of a variable. */
export function analyzeExpression(
  e: Expr,
  catalog: CatalogReader,
  context: Context,
  options: AnalyzeOptions = {},
): Expression {
  const env = newEnvironment(catalog, context, options);
  return inlineSqlCalls(resolveExpression(e, emptyScope(env)), env);
}
