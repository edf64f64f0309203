// EXECUTE IMMEDIATE is planned as the statement in its text, where that text is known.

import { firstRepeat } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Expr, Name, Parameter } from '../../syntax/expression.js';
import type { Query } from '../../syntax/query.js';
import type { Statement } from '../../syntax/statement.js';
import { holdsQuery, mapExpr, mapQuery, type SyntaxMapper } from '../../syntax/walk.js';
import { tokenize } from '../lexer.js';
import type { ParseOptions } from '../options.js';
import { setFromQuery } from './commands.js';

interface Immediate {
  readonly text: Expr;
  readonly into: readonly Name[] | null;
  readonly using: readonly Expr[] | null;
}

function replacing(change: (parameter: Parameter) => Expr): Required<SyntaxMapper> {
  const mapper: Required<SyntaxMapper> = {
    query: (query) => mapQuery(query, mapper),
    expr: (e) => (e.kind === 'Parameter' ? change(e) : mapExpr(e, mapper)),
  };
  return mapper;
}

const nameOf = (arg: Expr): string | undefined =>
  arg.kind === 'Aliased' ? arg.names[0] : arg.kind === 'Column' ? arg.name.at(-1) : undefined;

/** A bare name after USING is a variable, which no column of the statement may hide. */
function passed(arg: Expr): Expr {
  const value = arg.kind === 'Aliased' ? arg.child : arg;
  return value.kind === 'Column' && value.name.length === 1 ? { ...value, name: ['session', ...value.name] } : value;
}

/** `starts` holds the offset of each `?`, in order. */
function binder(args: readonly Expr[], starts: readonly number[]): Required<SyntaxMapper> {
  return replacing((parameter) => {
    const { name, span } = parameter;
    const arg = name === undefined ? args[starts.indexOf(span.start)] : args.find((one) => nameOf(one) === name);
    return arg ? passed(arg) : parameter;
  });
}

function checkNames(args: readonly Expr[], span: Span): void {
  const unnamed = args.find((arg) => nameOf(arg) === undefined);
  if (unnamed) {
    const message = 'The text has named parameters, so each value after USING needs a name.';
    throw new SqlError('ALL_PARAMETERS_MUST_BE_NAMED', message, unnamed.span);
  }
  const repeat = firstRepeat(args, (arg) => `${nameOf(arg)}`);
  if (!repeat) return;
  throw new SqlError('EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES', `USING gives \`${nameOf(repeat)}\` twice.`, span);
}

function bound(query: Query, args: readonly Expr[]): Query {
  const starts = new Set<number>();
  let named: Parameter | undefined;
  replacing((parameter) => {
    if (parameter.name === undefined) starts.add(parameter.span.start);
    else named = parameter;
    return parameter;
  }).query(query);
  if (named && starts.size > 0) {
    throw new SqlError(
      'INVALID_QUERY_MIXED_QUERY_PARAMETERS',
      'The text has both `?` and named parameters.',
      named.span,
    );
  }
  if (named) checkNames(args, named.span);
  return binder(
    args,
    [...starts].sort((a, b) => a - b),
  ).query(query);
}

export function execute(
  { text: written, into, using }: Immediate,
  parse: (span: Span, options: ParseOptions) => Statement,
  options: ParseOptions,
  span: Span,
): Statement {
  const text = written.kind === 'Constant' ? written.value : options.constantText?.(written);
  if (written.kind === 'Constant' && typeof text !== 'string') {
    throw new SqlError(
      'INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE',
      'EXECUTE IMMEDIATE takes a string.',
      written.span,
    );
  }
  // An unknown text comes as the name of its variable.
  if (typeof text !== 'string' || /^\s*[$:]/.test(text))
    throw unsupported('EXECUTE IMMEDIATE of a text that is computed at run time', written.span);
  if ([...tokenize(text)].some(({ code }, index, all) => code === 'EXECUTE' && all[index + 1]?.code === 'IMMEDIATE')) {
    throw new SqlError('NESTED_EXECUTE_IMMEDIATE', 'The text of EXECUTE IMMEDIATE cannot hold another.', written.span);
  }
  options.onAssumption?.('EXECUTE IMMEDIATE is planned as the statement in its text.');
  const args = using ?? [];
  const subquery = args.find((arg) => holdsQuery(arg));
  if (subquery) {
    throw new SqlError('UNSUPPORTED_EXPR_FOR_PARAMETER', 'A value after USING cannot hold a subquery.', subquery.span);
  }
  const host = { nearest: () => ({ source: written.span.source, start: written.span.start, end: written.span.start }) };
  const source = { ...span.source, text: text.replace(/;\s*$/, ''), host };
  const statement = parse(
    { source, start: 0, end: source.text.length },
    { ...options, constantText: (e) => options.constantText?.(binder(args, []).expr(e)) },
  );
  if (!into && statement.kind === 'SetVariables') {
    const marks = [...tokenize(source.text)].filter(({ code }) => code === '?').map(({ start }) => start);
    const { expr } = binder(args, marks);
    return {
      ...statement,
      assignments: statement.assignments.map(({ name, value }) => ({ name, value: value && expr(value) })),
      span,
    };
  }
  if (!into) {
    const query = 'query' in statement && statement.query && { query: bound(statement.query, args) };
    return { ...statement, ...query, span };
  }
  if (statement.kind === 'QueryStatement') return setFromQuery(into, bound(statement.query, args), span);
  throw new SqlError('INVALID_STATEMENT_FOR_EXECUTE_INTO', 'INTO needs a statement that gives a row.', span);
}
