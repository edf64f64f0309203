import type { FunctionBuilder } from '../functions/builder.js';
import type { Unknown } from '../functions/core/unknown.js';
import type { Expression, Literal } from '../ir/expression.js';
import type { Table } from '../ir/table.js';
import type { Settings } from '../support/settings/setting.js';
import type { Span } from '../support/source.js';
import type { Expr } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';
import type { SchemaMode } from '../syntax/statement.js';
import type { DataType, Field } from '../types/data-type.js';

/** A view is resolved afresh at each use, in the database and under the settings that it was created with. */
export interface ViewDefinition {
  /** One part for a temporary view, `global_temp` and the name for a global one, else three. */
  readonly name: readonly string[];
  readonly temporary: boolean;
  readonly query: Query;
  /** Of the statement that defined it, if any did. */
  readonly span?: Span | undefined;
  /** The names that the view gives its columns; empty to keep the query's. */
  readonly columns: readonly string[];
  readonly database: string;
  readonly settings: Settings;
  /** The columns that its query had when it was created, where they were known. */
  readonly recorded?: readonly Field[] | undefined;
  /** Absent for the default, by which a temporary view binds and a permanent one compensates. */
  readonly schemaMode?: SchemaMode | undefined;
  /** The keys of the temporary views that it read then. Absent for a view of a schema file, which may read any. */
  readonly temporaryViews?: ReadonlySet<string> | undefined;
  /** For a view of another file: the name under which to look up a table that its query mentions. */
  readonly lookup?: (name: readonly string[]) => readonly string[];
}

export type CatalogRelation =
  { readonly kind: 'table'; readonly table: Table } | { readonly kind: 'view'; readonly view: ViewDefinition };

export interface FunctionParameter {
  readonly name: string;
  readonly type: DataType;
  readonly defaultValue?: Expr | undefined;
}

interface Declared {
  /** One part for a temporary function, else three. */
  readonly name: readonly string[];
}

/** A scalar function whose body Spark cannot see into. */
export interface PythonFunction extends Declared {
  readonly kind: 'python';
  readonly returns: DataType;
  readonly deterministic: boolean;
}

/** `CREATE FUNCTION … RETURN expression`; a query body is wrapped as a scalar subquery. */
export interface SqlFunction extends Declared {
  readonly kind: 'sql';
  readonly parameters: readonly FunctionParameter[];
  readonly returns?: DataType | undefined;
  readonly body: Expr;
  /** Those that it was created under. */
  readonly settings: Settings;
}

/** A function that an extension resolves itself. */
export interface CustomFunction extends Declared {
  readonly kind: 'custom';
  readonly builder: FunctionBuilder;
}

export type ScalarFunction = PythonFunction | SqlFunction | CustomFunction;

export interface TableFunctionArgument {
  readonly name?: string | undefined;
  /** A struct of its columns for a TABLE argument. */
  readonly type: DataType;
  readonly isTable: boolean;
  /** Absent for a TABLE argument. */
  readonly expression?: Expression | undefined;
}

/** What a table function asks of its TABLE argument. Expressions are SQL text over that table's columns. */
export interface TableFunctionShape {
  readonly columns: readonly Field[];
  readonly singlePartition?: boolean;
  readonly partitionBy?: readonly string[];
  readonly orderBy?: readonly {
    readonly expression: string;
    readonly ascending?: boolean;
    readonly nullsFirst?: boolean;
  }[];
  readonly select?: readonly { readonly expression: string; readonly alias?: string }[];
}

export interface PythonTableFunction extends Declared {
  readonly kind: 'pythonTable';
  readonly deterministic: boolean;
  /** Its columns, where they are the same for every call. */
  readonly columns?: readonly Field[] | undefined;
  /** As a Python UDTF's method of this name: the result's columns, and any requirements, for one call. */
  analyze(args: readonly TableFunctionArgument[]): TableFunctionShape;
}

export interface SqlTableFunction extends Declared {
  readonly kind: 'sqlTable';
  readonly parameters: readonly FunctionParameter[];
  /** Absent where they are the query's. */
  readonly columns?: readonly Field[] | undefined;
  readonly body: Query;
  readonly span?: Span | undefined;
  readonly settings: Settings;
}

export type DeclaredTableFunction = PythonTableFunction | SqlTableFunction;

/** Made by DECLARE. */
export interface Variable {
  readonly name: string;
  readonly value: Literal | Unknown;
  /** What `SET VAR name = DEFAULT` restores. */
  readonly initial: Literal | Unknown;
  /** For a script's own variable: the depth of its block, and what its name means outside. */
  readonly local?: { readonly depth: number; readonly hides: Variable | undefined };
}

/** What name resolution may ask. A name of one part is sought among temporary objects, then in `database`. */
export interface CatalogReader {
  readonly currentDatabase: string;
  relation(name: readonly string[], database?: string): CatalogRelation | undefined;
  /** Declared functions only; built-ins are not in the catalog. */
  scalarFunction(name: readonly string[]): ScalarFunction | undefined;
  tableFunction(name: readonly string[]): DeclaredTableFunction | undefined;
  variable(name: string): Variable | undefined;
  /** For suggestions. */
  relationNames(): string[];
  functionNames(): string[];
}
