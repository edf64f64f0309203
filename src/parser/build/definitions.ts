import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Located, Name } from '../../syntax/expression.js';
import type { Query } from '../../syntax/query.js';
import type {
  ColumnDefinition,
  CreateFileView,
  CreateFunction,
  CreateTable,
  CreateView,
  FunctionBody,
  FunctionResult,
  Statement,
} from '../../syntax/statement.js';
import { invalid } from './errors.js';

/** Completes a CREATE statement, given whether it began with OR REPLACE. */
type Creation = (replace: boolean, span: Span) => Statement;

type Parts<T extends Statement> = Omit<T, 'kind' | 'replace' | 'span'>;

export function database(
  name: Name,
  ifNotExists: boolean,
  locations: readonly (string | null)[],
  span: Span,
): Statement {
  return { kind: 'CreateDatabase', name, ifNotExists, location: locations.find(Boolean) ?? undefined, span };
}

type TableClauses = Partial<
  Pick<CreateTable, 'provider' | 'storedAs' | 'options' | 'properties' | 'partitionBy' | 'buckets' | 'location'>
> & { readonly serde?: string; readonly comment?: string };

interface TableParts extends Pick<CreateTable, 'name' | 'ifNotExists' | 'temporary'> {
  readonly like: Name | null;
  /** A constraint is a null. */
  readonly elements: readonly (ColumnDefinition | null)[] | null;
  readonly clauses: readonly (Located & { readonly value: TableClauses })[];
  readonly query: Query | null;
}

function mergeClauses(clauses: TableParts['clauses']): TableClauses {
  const merged: TableClauses = {};
  for (const { value, span } of clauses) {
    if (Object.keys(value).some((key) => key in merged)) {
      throw new SqlError('DUPLICATE_CLAUSES', 'The table already has this clause.', span);
    }
    Object.assign(merged, value);
  }
  return merged;
}

function checkTable(created: CreateTable): void {
  const { columns, partitionBy, span } = created;
  if (created.replace && created.ifNotExists) {
    throw new SqlError('PARSE_SYNTAX_ERROR', 'OR REPLACE does not go with IF NOT EXISTS.', span);
  }
  if (created.provider && created.storedAs && created.provider !== 'hive') {
    throw new SqlError('INVALID_STATEMENT_OR_CLAUSE', 'USING does not go with STORED AS or ROW FORMAT.', span);
  }
  const typed = partitionBy.filter(({ type }) => type).length;
  if (typed > 0 && typed < partitionBy.length)
    throw invalid('Give a type for every partition column, or for none.', span);
  if (created.query && columns.length + typed > 0)
    throw invalid('A table made from a query cannot also list its columns.', span);
}

export function table({ like, elements, clauses, query, ...parts }: TableParts): Creation {
  const { provider, storedAs, serde, options, properties, partitionBy = [], buckets, location } = mergeClauses(clauses);
  return (replace, span) => {
    const created: CreateTable = {
      kind: 'CreateTable',
      ...parts,
      replace,
      columns: elements?.filter((element) => element !== null) ?? [],
      provider,
      storedAs: (storedAs ?? serde)?.toLowerCase(),
      options: options ?? new Map(),
      properties: properties ?? new Map(),
      partitionBy,
      buckets,
      location,
      query: query ?? undefined,
      like: like ?? undefined,
      span,
    };
    checkTable(created);
    return created;
  };
}

function checkedView(created: CreateView | CreateFileView): Statement {
  const { name, scope, span } = created;
  if (created.ifNotExists && (created.replace || scope !== 'permanent')) {
    throw invalid('IF NOT EXISTS goes with neither OR REPLACE nor a temporary view.', span);
  }
  if (scope !== 'permanent' && name.length > 1) {
    throw new SqlError('TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS', 'A temporary view belongs to no database.', span);
  }
  if (scope === 'permanent' && created.kind === 'CreateFileView') {
    throw new SqlError('PARSE_SYNTAX_ERROR', 'Only a temporary view takes USING.', span);
  }
  return created;
}

export function view(parts: Parts<CreateView>): Creation {
  return (replace, span) => checkedView({ kind: 'CreateView', ...parts, replace, span });
}

export function fileView(parts: Parts<CreateFileView>): Creation {
  return (replace, span) => checkedView({ kind: 'CreateFileView', ...parts, replace, span });
}

interface RoutineParts extends Pick<CreateFunction, 'name' | 'ifNotExists' | 'temporary'> {
  readonly parameters: readonly ColumnDefinition[] | null;
  readonly returns: FunctionResult | null;
  readonly traits: readonly { readonly language?: string; readonly deterministic?: boolean }[];
  readonly body: FunctionBody | null;
}

function checkRoutine({ name, temporary, ifNotExists }: RoutineParts, replace: boolean, span: Span): void {
  const refuse = (reason: string, message: string): never => {
    throw new SqlError(`INVALID_SQL_SYNTAX.${reason}`, message, span);
  };
  if (ifNotExists && replace)
    refuse('CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE', 'OR REPLACE does not go with IF NOT EXISTS.');
  if (ifNotExists && temporary)
    refuse('CREATE_TEMP_FUNC_WITH_IF_NOT_EXISTS', 'A temporary function takes no IF NOT EXISTS.');
  if (temporary && name.length > 1)
    refuse('CREATE_TEMP_FUNC_WITH_DATABASE', 'A temporary function belongs to no database.');
}

export function routine(parts: RoutineParts): Creation {
  const { name, ifNotExists, temporary, parameters, returns, traits } = parts;
  const language = traits.find((trait) => trait.language)?.language?.toLowerCase() ?? 'sql';
  const body: FunctionBody | null = language === 'sql' ? parts.body : { kind: 'code', language };
  return (replace, span) => {
    checkRoutine(parts, replace, span);
    if (!body) throw new SqlError('PARSE_SYNTAX_ERROR', 'The function needs a body, after RETURN or AS.', span);
    return {
      kind: 'CreateFunction',
      name,
      replace,
      ifNotExists,
      temporary,
      parameters: parameters ?? [],
      returns: returns ?? undefined,
      deterministic: traits.find((trait) => trait.deterministic !== undefined)?.deterministic,
      body,
      span,
    };
  };
}
