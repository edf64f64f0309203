import type { SqlTableFunction } from '../../catalog/entries.js';
import { castTo } from '../../functions/core/cast.js';
import { implicitCast } from '../../functions/core/coercion.js';
import { evaluate } from '../../functions/core/evaluate.js';
import { holdsUnknown } from '../../functions/core/unknown.js';
import { builtInFunction } from '../../functions/registry.js';
import { aliasAs, newAttribute, project } from '../../ir/build.js';
import type { Attribute, Expression } from '../../ir/expression.js';
import { mapExpressionChildren } from '../../ir/expression-tree.js';
import { isDeterministic, planHas } from '../../ir/patterns.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { expressionsOf, mapExpressions, planTree } from '../../ir/plan-tree.js';
import { isFoldable } from '../../ir/properties.js';
import { isBareOuterReference, transformUpWithNewOutput } from '../../ir/renew.js';
import { generatedOutput, outputOf } from '../../ir/schema.js';
import { at, firstRepeat, zip } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { mentioned, qualifiedName } from '../../support/names.js';
import { requireFunction } from '../../support/releases/lacking.js';
import type { Span } from '../../support/source.js';
import { didYouMean } from '../../support/suggest.js';
import type { Expr } from '../../syntax/expression.js';
import type { LateralView, TableFunction } from '../../syntax/query.js';
import { type Field, INT, LONG, toField } from '../../types/data-type.js';
import { asBigInt } from '../../types/value.js';
import { Columns } from '../columns.js';
import { resolveRoot } from '../ctes/placement.js';
import { type Environment, foldName, type OuterScope, type Resolved } from '../environment.js';
import { narrowed, withHiddenColumns } from '../expose.js';
import { argumentNames, argumentValue } from '../expressions/arguments.js';
import { GENERATORS, hasOuterReference, isGenerator } from '../expressions/inspect.js';
import { aliasOf, quoted } from '../expressions/naming.js';
import { resolveExpression, resolveWithAliases } from '../expressions/resolve.js';
import { emptyScope, type Scope, scopeOver } from '../expressions/scope.js';
import { bindArguments, forcedCast, functionEnvironment, parameterColumns } from '../expressions/sql-function.js';
import { asOuter, subqueryOver } from '../expressions/subquery.js';
import { generate } from '../select/generators.js';
import { generatorColumns } from '../select/items.js';
import { renameColumns, subqueryAlias } from './aliases.js';
import { resolvePythonTableFunction } from './python-table-function.js';
import { TABLE_GENERATORS } from './table-generators.js';
import { asViewBody } from './view-body.js';

/** The start, end, step and slices that take the place of unknown ones, so that the range has rows. */
const OPEN_RANGE = [0n, 1_000_000n, 1n, 1n];

function rangeArgument(arg: Expr, position: number, env: Environment): bigint {
  const value = resolveExpression(arg, emptyScope(env));
  if (!isFoldable(value)) throw new SqlError('NON_FOLDABLE_ARGUMENT', 'range() takes constants only.', arg.span);
  if (holdsUnknown(value)) {
    const taken = at(OPEN_RANGE, position);
    env.context.assume(`In range(), ${quoted(value)} is taken to be ${taken}.`);
    return taken;
  }
  const cast = implicitCast(value, position === 3 ? INT : LONG, env.context);
  const number = cast ? evaluate(castTo(cast, LONG, env.context), env.context) : null;
  if (number !== null) return asBigInt(number);
  throw new SqlError('UNEXPECTED_INPUT_TYPE', `range() takes whole numbers, not ${quoted(value)}.`, arg.span);
}

function resolveRange({ args, span }: TableFunction, env: Environment): LogicalPlan {
  if (args.length < 1 || args.length > 4) {
    throw new SqlError('WRONG_NUM_ARGS.WITHOUT_SUGGESTION', `range() takes 1 to 4 arguments, not ${args.length}.`);
  }
  const numbers = args.map((arg, position) => rangeArgument(arg, args.length === 1 ? 1 : position, env));
  const [start = 0n, end = 0n, step = 1n, slices] = numbers.length === 1 ? [0n, ...numbers] : numbers;
  if (step === 0n) throw new SqlError('FAILED_FUNCTION_CALL', 'The step of range() cannot be 0.');
  const output = [newAttribute('id', LONG, false, env.context)];
  return { kind: 'Range', start, end, step, slices: slices === undefined ? undefined : Number(slices), output, span };
}

function returnedColumns(
  { name, columns }: SqlTableFunction,
  output: readonly Attribute[],
  env: Environment,
): readonly Field[] {
  const fail = (condition: string, problem: string): SqlError =>
    new SqlError(condition, `\`${at(name, -1)}\` ${problem}.`);
  if (columns && columns.length !== output.length) {
    const problem = `declares ${columns.length} column(s), and its query has ${output.length}`;
    throw fail('USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH', problem);
  }
  const unnamed = columns ? undefined : output.find(({ id }) => env.state.unnamedIds.has(id));
  if (unnamed)
    throw fail('USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_MISSING_COLUMN_NAMES', `needs a name for \`${unnamed.name}\``);
  const fields = columns ?? output.map(toField);
  const repeated = firstRepeat(fields, (field) => foldName(field.name, env));
  if (repeated) throw fail('DUPLICATE_ROUTINE_RETURNS_COLUMNS', `returns two columns named \`${repeated.name}\``);
  return fields;
}

const aggregatesParameters = (body: LogicalPlan): boolean =>
  planTree.some(
    body,
    (plan) =>
      plan.kind === 'Aggregate' &&
      plan.grouping.length > 0 &&
      planTree.some(plan, (below) => expressionsOf(below).some(hasOuterReference)),
  );

/**
 * The body reads its parameters as outer columns. Spark puts the arguments in their place, unless they are random, or
 * vary by row and feed a GROUP BY. Then it joins the body laterally to one row that holds them.
 */
function withArguments(
  body: LogicalPlan,
  bound: readonly (readonly [Attribute, Expression])[],
  span: Span,
  env: Environment,
): LogicalPlan {
  const values = bound.map(([, value]) => value);
  if (!values.every(isDeterministic) || (values.some(hasOuterReference) && aggregatesParameters(body))) {
    const child = project(
      bound.map(([parameter, value]) => aliasAs(value, parameter)),
      { kind: 'OneRowRelation', span },
    );
    const right = { kind: 'LateralSubquery', ...subqueryOver(body, span, env) } as const;
    return { kind: 'LateralJoin', child, right, joinType: 'Inner', span };
  }
  const byId = new Map(bound.map(([{ id }, value]) => [id, value]));
  const inline = (e: Expression): Expression => {
    if (e.kind === 'OuterReference') return byId.get(e.attribute.id) ?? e;
    // A selected parameter has the parameter's id, which two branches of the body must not share.
    if (e.kind === 'Alias' && isBareOuterReference(e)) return aliasOf(inline(e.child), e.name, env);
    return mapExpressionChildren(e, inline);
  };
  return transformUpWithNewOutput(
    body,
    (plan) => mapExpressions(plan, inline),
    (plan) => planHas(plan, 'OuterReference'),
  );
}

function resolveSqlTableFunction(fn: SqlTableFunction, { args, span }: TableFunction, env: Environment): LogicalPlan {
  const name = at(fn.name, -1);
  if (args.some((arg) => argumentValue(arg).kind === 'TableExpr')) {
    const message = `\`${name}\` is written in SQL, and such a function cannot take a TABLE argument.`;
    throw new SqlError('TABLE_VALUED_ARGUMENTS_NOT_YET_IMPLEMENTED_FOR_SQL_FUNCTIONS', message);
  }
  const inner = functionEnvironment(fn, span, env);
  const given = args.map((arg) => resolveExpression(argumentValue(arg), emptyScope(env)));
  const invocation = { name, args: given, argumentNames: argumentNames(name, args) };
  const parameters = new Columns(parameterColumns(fn, env), inner);
  const values = zip(bindArguments(fn.parameters, invocation, inner, resolveWithAliases), parameters.output).map(
    ([value, { type }]) => forcedCast(value, type, env),
  );
  const outer: OuterScope = {
    find(column) {
      const parameter = parameters.find(column);
      return parameter && asOuter(parameter, column.span);
    },
  };
  const body = resolveRoot(fn.body, { ...inner, outer });
  const declared = returnedColumns(fn, outputOf(body), inner);
  const plan = withArguments(body, zip(parameters.output, values), span, env);
  const columns = zip(outputOf(plan).slice(-declared.length), declared).map(([column, field]) =>
    aliasOf(forcedCast(column, field.type, env), field.name, env),
  );
  return subqueryAlias([name], asViewBody(project(columns, plan), fn, fn.body, span, values));
}

function builtInGenerator(name: string, { args, span }: TableFunction, scope: Scope): Expression | undefined {
  const generator: Expr = { kind: 'FunctionCall', name: [name], args, span };
  if (GENERATORS.includes(name)) return resolveExpression(generator, { ...scope, generator });
  return TABLE_GENERATORS.get(name)?.(args.map((arg) => resolveExpression(argumentValue(arg), scope)));
}

function resolveCall(query: TableFunction, env: Environment): LogicalPlan {
  const { name, span } = query;
  const declared = env.catalog.tableFunction(name);
  const written = qualifiedName(name);
  const builtIn = declared?.name.length === 1 ? undefined : written.toLowerCase();
  if (builtIn && !declared) requireFunction(env.context, builtIn, span, 'UNRESOLVABLE_TABLE_VALUED_FUNCTION');
  if (builtIn === 'range') return resolveRange(query, env);
  const call = builtIn === undefined ? undefined : builtInGenerator(builtIn, query, emptyScope(env));
  if (call) {
    return generate(call, generatorColumns(call, [], env), { kind: 'OneRowRelation', span }, span);
  }
  if (declared?.kind === 'pythonTable') return resolvePythonTableFunction(declared, query, env);
  if (declared) return resolveSqlTableFunction(declared, query, env);
  if (name.length > 2) {
    throw new SqlError(
      'INVALID_SQL_SYNTAX.INVALID_TABLE_VALUED_FUNC_NAME',
      `${mentioned(name)} has too many parts for a table function.`,
    );
  }
  const scalar = env.catalog.scalarFunction(name);
  if (scalar) {
    throw new SqlError(
      scalar.name.length > 1 ? 'NOT_A_TABLE_FUNCTION' : 'UNRESOLVABLE_TABLE_VALUED_FUNCTION',
      `${mentioned(name)} gives a value, so it cannot stand in FROM.`,
    );
  }
  const hint = didYouMean(written, [
    'range',
    ...GENERATORS,
    ...TABLE_GENERATORS.keys(),
    ...env.catalog.functionNames(),
  ]);
  throw new SqlError('UNRESOLVABLE_TABLE_VALUED_FUNCTION', `No table function is named ${mentioned(name)}.${hint}`);
}

export function resolveTableFunction(query: TableFunction, env: Environment): LogicalPlan {
  return renameColumns(resolveCall(query, env), query.columns, query.span, env, 'NUM_TABLE_VALUE_ALIASES_MISMATCH');
}

function lateralGenerator({ generator }: LateralView, scope: Scope): Expression {
  const written = qualifiedName(generator.name);
  if (!builtInFunction(written) && !scope.env.catalog.scalarFunction(generator.name)) {
    const message = `LATERAL VIEW knows no generator named ${mentioned(generator.name)}.${didYouMean(written, GENERATORS)}`;
    throw new SqlError('ROUTINE_NOT_FOUND', message, generator.span);
  }
  const call = resolveExpression(generator, { ...scope, generator });
  if (isGenerator(call)) return call;
  const message = `LATERAL VIEW needs a function that makes rows, such as explode(), and ${quoted(call)} does not.`;
  throw new SqlError('UNSUPPORTED_GENERATOR.NOT_GENERATOR', message, generator.span);
}

export function applyLateralView(view: LateralView, input: Resolved, env: Environment): LogicalPlan {
  const call = lateralGenerator(view, scopeOver(input, env));
  const plain = generate(call, generatorColumns(call, view.columns, env), withHiddenColumns(input, [call]), view.span);
  const plan = { ...plain, outer: plain.outer || view.outer, qualifier: view.name };
  return narrowed(plan, [...outputOf(input.plan), ...generatedOutput(plan)]);
}
