import type { CatalogReader, ViewDefinition } from '../catalog/entries.js';
import type { CteDeclaration, Substitution } from '../cte/decision.js';
import type { FunctionContext } from '../functions/builder.js';
import type { Attribute, Expression, Literal } from '../ir/expression.js';
import type { CTERelationDef, LogicalPlan } from '../ir/plan.js';
import type { Table } from '../ir/table.js';
import { SqlError } from '../support/errors.js';
import { ADAPTIVE, CASE_SENSITIVE } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import type { Span } from '../support/source.js';
import type { Column, Star } from '../syntax/expression.js';
import type { Query, WithQuery } from '../syntax/query.js';
import type { CharType } from '../types/data-type.js';

export interface Resolved {
  readonly plan: LogicalPlan;
  /** Columns that are not output but still answer to a qualified name, such as the keys of a USING join. */
  readonly hidden?: readonly Attribute[] | undefined;
}

/** The query around a subquery. Spark looks outward by one level only. */
export interface OuterScope {
  find(column: Column): Expression | undefined;
  expand?(star: Star): readonly Expression[] | undefined;
}

/** Gives the plan that stands for one reference to a CTE. */
export type CteReader = (span: Span, env: Environment) => LogicalPlan;

export interface CteScope {
  /** By folded name. */
  find(name: string): CteReader | undefined;
  /** Present in the main query of a WITH, as opposed to its definitions: the root that it belongs to. */
  readonly mainOf?: QueryRoot | undefined;
  /** Whether an enclosing WITH has finished defining this folded name, which a recursive CTE has not in its own body. */
  defines(name: string): boolean;
  /** For suggestions. */
  names(): string[];
}

/** A statement, subquery or view. Spark gathers all the CTEs of one under a single WithCTE, above `host`. */
export interface QueryRoot {
  readonly host: Query | undefined;
  readonly definitions: CTERelationDef[];
  /** The WITH clauses that were defined ahead of the query around them. Absent where that may not be done. */
  readonly hoisted?: Map<WithQuery, CteScope> | undefined;
}

export interface TemporaryObject {
  readonly kind: 'view' | 'function' | 'variable';
  readonly name: readonly string[];
}

/** What accumulates over one statement. */
export interface AnalysisState {
  readonly declarations: Map<number, CteDeclaration>;
  /** The bodies of the CTEs that are defined inside a subquery, and so may be correlated. */
  readonly correlatedBodies: Map<number, LogicalPlan>;
  /** The CTEs that are non-deterministic, themselves or through those they read. */
  readonly randomCtes: Set<number>;
  /** The ids that some CTE reference already outputs. */
  readonly referencedIds: Set<number>;
  /** The same for each reference as a whole, as its ids joined by commas. */
  readonly referencedLists: Set<string>;
  /** The columns of each table where the statement first read it. */
  readonly firstReads: Map<Table, readonly Attribute[]>;
  /**
   * From a column's present id to the older one that CTE references still use for it. Spark gives some columns new ids
   * after it has resolved those references.
   */
  readonly staleIds: Map<number, number>;
  /** The declared type of each column that is a CHAR or VARCHAR, by id. */
  readonly charTypes: Map<number, CharType>;
  /** The ids of the columns whose names were made from their expressions. */
  readonly unnamedIds: Set<number>;
  /** The ids that a union gave to the repeats of a column. They do not make its name ambiguous. */
  readonly repeatedIds: Set<number>;
  /** Those that the statement names outside the views that it reads. */
  readonly temporaries: TemporaryObject[];
  /** How many bodies of views, SQL functions and substituted CTEs were resolved. */
  expansions: number;
  /** How many `v:path` on variants were resolved. */
  pathMentions: number;
}

export interface Environment {
  readonly context: FunctionContext;
  readonly catalog: CatalogReader;
  readonly parameters: ReadonlyMap<string, Literal>;
  readonly state: AnalysisState;
  readonly ctes?: CteScope | undefined;
  readonly outer?: OuterScope | undefined;
  readonly root?: QueryRoot | undefined;
  /** The whole of the nearest CTE body or subquery expression. */
  readonly outermost?: Query | undefined;
  /** Why CTEs are substituted at each reference, where they are. */
  readonly substitution?: Substitution | undefined;
  /** The views and SQL functions whose bodies enclose this point. */
  readonly enclosing: readonly object[];
  /** The view whose query this is part of, and the tables that it has read so far. */
  readonly view?: { readonly definition: ViewDefinition; readonly tables: Set<Table> } | undefined;
  /** Whether tables have their `_metadata` column. Decided once for the statement, and once for each stored body. */
  readonly offersMetadata?: boolean | undefined;
  /** Under LIMIT ALL. */
  readonly unlimited?: boolean | undefined;
  /** Resolves a nested query. It is passed along so that the file of each clause need not import all the others. */
  resolveQuery(query: Query, env: Environment): Resolved;
}

/** The form in which names are compared. */
export function foldName(name: string, env: Environment): string {
  return env.context.settings.get(CASE_SENSITIVE) ? name : name.toLowerCase();
}

export function sameName(a: string, b: string, env: Environment): boolean {
  return foldName(a, env) === foldName(b, env);
}

const MAX_EXPANSIONS = 20_000;

/** Bodies that are resolved at each use can double at each level, so their number is capped. */
export function countExpansion(span: Span, env: Environment): void {
  if (++env.state.expansions <= MAX_EXPANSIONS) return;
  const message = `The statement expands views, SQL functions or substituted CTEs over ${MAX_EXPANSIONS} times.`;
  throw new SqlError('LIMIT_EXCEEDED.PLAN_SIZE', message, span);
}

/** The environment of a stored body, which sees nothing of the query that uses it. */
export function bodyEnvironment(owner: { readonly settings: Settings }, span: Span, env: Environment): Environment {
  countExpansion(span, env);
  const { catalog, parameters, state, resolveQuery } = env;
  // Spark stores no adaptive setting with a body, and so resolves it under its own default.
  const context = { ...env.context, settings: owner.settings.with(ADAPTIVE.key, 'true') };
  return { context, catalog, state, resolveQuery, parameters, enclosing: [...env.enclosing, owner] };
}

/** A permanent view or function may not depend on a temporary object. */
export function noteTemporary(kind: TemporaryObject['kind'], name: readonly string[], env: Environment): void {
  if (!env.view) env.state.temporaries.push({ kind, name });
}
