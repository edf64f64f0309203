import type { ScalarFunction } from '../../catalog/entries.js';
import type { FunctionBuilder, Invocation } from '../../functions/builder.js';
import { builtInFunction, builtInNames, isDatabricksFunction } from '../../functions/registry.js';
import { intLiteral } from '../../ir/build.js';
import type { Expression, LambdaVariable, SortOrder } from '../../ir/expression.js';
import { withinSizeLimit } from '../../ir/expression-size.js';
import { at } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { mentioned, qualifiedName } from '../../support/names.js';
import { isBuiltInOfSomeReleases, requireFunction } from '../../support/releases/lacking.js';
import { COUNT_TABLE_STAR } from '../../support/settings/analysis.js';
import { didYouMean } from '../../support/suggest.js';
import type { BinaryOperator, Expr, FunctionCall, LambdaExpr, SortItem } from '../../syntax/expression.js';
import { withoutCharTypes } from '../../types/data-type.js';
import { checkAggregateCall, checkWindowCall, misplacedGenerator } from '../checks/calls.js';
import { type Environment, foldName } from '../environment.js';
import { argumentNames, argumentValue, resolveList, sortOrder } from './arguments.js';
import { isCostlyFunction } from './costly-calls.js';
import { GROUPING_FUNCTIONS } from './grouping-calls.js';
import { findKind, isGenerator } from './inspect.js';
import type { Resolver, Scope } from './scope.js';
import { callSqlFunction } from './sql-function.js';
import { resolveFrame } from './window-frame.js';

const TIME_WINDOW_FUNCTIONS = new Set(['window', 'session_window', 'window_time']);

export function isTimeWindowCall({ name }: FunctionCall): boolean {
  return name.length === 1 && TIME_WINDOW_FUNCTIONS.has(at(name, 0).toLowerCase());
}

const findBuiltIn = (name: string): FunctionBuilder | undefined =>
  GROUPING_FUNCTIONS.get(name) ?? builtInFunction(name);

/** A temporary function hides a built-in of its name, which hides a permanent one if Spark has it. */
function findFunction({ name, span }: FunctionCall, env: Environment): ScalarFunction {
  const declared = env.catalog.scalarFunction(name);
  if (declared && (declared.name.length === 1 || isDatabricksFunction(at(name, -1)))) return declared;
  const { spark } = env.context;
  const isLacking = name.length === 1 && spark.lacksFunction(at(name, 0));
  const builder = name.length === 1 && !isLacking ? findBuiltIn(at(name, 0).toLowerCase()) : undefined;
  if (declared && !builder) return declared;
  if (name.length === 1) requireFunction(env.context, at(name, 0), span);
  if (builder) return { kind: 'custom', name, builder };
  const written = qualifiedName(name);
  if (isBuiltInOfSomeReleases(written) && !env.catalog.tableFunction(name))
    throw unsupported(`the function ${mentioned(name)}`, span);
  const table = env.catalog.tableFunction(name);
  if (table) {
    const condition = table.name.length > 1 ? 'NOT_A_SCALAR_FUNCTION' : 'UNRESOLVED_ROUTINE';
    throw new SqlError(condition, `${mentioned(name)} gives a table, so it belongs in FROM.`, span);
  }
  if (written.toUpperCase() === 'ON') {
    const message = 'Spark has no DISTINCT ON; number the rows with row_number() and keep the first.';
    throw new SqlError('UNRESOLVED_ROUTINE', message, span);
  }
  const hint = didYouMean(written, [
    ...builtInNames().filter((other) => !spark.lacksFunction(other)),
    ...env.catalog.functionNames(),
  ]);
  throw new SqlError('UNRESOLVED_ROUTINE', `No function is named ${mentioned(name)}.${hint}`, span);
}

function resolveLambda(
  lambda: LambdaExpr,
  types: ReturnType<NonNullable<FunctionBuilder['lambdaParameters']>>,
  scope: Scope,
  resolve: Resolver,
): Expression {
  const { env } = scope;
  if (types.length !== lambda.parameters.length) {
    const message = `This lambda must have ${types.length} parameter(s), not ${lambda.parameters.length}.`;
    throw new SqlError('INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH', message, lambda.span);
  }
  const parameters = lambda.parameters.map(
    (name, index): LambdaVariable => ({ kind: 'LambdaVariable', id: env.context.nextId(), name, ...at(types, index) }),
  );
  const own = new Map(parameters.map((parameter) => [foldName(parameter.name, env), parameter]));
  if (own.size < parameters.length) {
    const message = 'Two parameters of this lambda have the same name.';
    throw new SqlError('INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES', message, lambda.span);
  }
  const lambdaVariables = new Map([...(scope.lambdaVariables ?? []), ...own]);
  return { kind: 'Lambda', body: resolve(lambda.body, { ...scope, lambdaVariables }), parameters };
}

function resolveArguments(call: FunctionCall, fn: ScalarFunction, scope: Scope, resolve: Resolver): Expression[] {
  const args = call.args.map(argumentValue);
  const [first] = args;
  if (first?.kind === 'Star' && args.length === 1 && !call.distinct && /^count$/i.test(call.name.join('.'))) {
    if (first.target.length === 0 && first.except.length === 0) return [intLiteral(1)];
    const ofTable = first.target.length > 0 && scope.columns.qualifiedBy(first.target).length > 0;
    if (ofTable && !scope.env.context.settings.get(COUNT_TABLE_STAR)) {
      throw new SqlError('_LEGACY_ERROR_TEMP_1021', 'Write count(*), or list the columns to count.', first.span);
    }
  }
  const lambdaParameters = fn.kind === 'custom' ? fn.builder.lambdaParameters?.bind(fn.builder) : undefined;
  if (!lambdaParameters) return resolveList(args, scope, resolve);
  const values = args.map((arg) => (arg.kind === 'LambdaExpr' ? undefined : resolve(arg, scope)));
  return args.map((arg, index) => {
    if (arg.kind !== 'LambdaExpr') return values[index] ?? resolve(arg, scope);
    const types = lambdaParameters(values, index, arg.parameters.length, scope.env.context);
    return resolveLambda(arg, types, scope, resolve);
  });
}

function rejectModifiers({ name, distinct, filter, ignoreNulls, withinGroup }: Invocation): void {
  const modifier = (distinct && 'DISTINCT') || (filter && 'FILTER') || (ignoreNulls && 'IGNORE NULLS');
  if (!modifier && !withinGroup) return;
  const message = `\`${name}\` does not take ${modifier || 'WITHIN GROUP'}.`;
  throw new SqlError('INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX', message);
}

function invoke(
  fn: ScalarFunction,
  invocation: Invocation,
  call: FunctionCall,
  env: Environment,
  resolve: Resolver,
): Expression {
  if (fn.kind === 'custom') {
    const e = fn.builder.resolve(invocation, env.context);
    return e.kind === 'Call' && (!e.fn.deterministic || isCostlyFunction(invocation.name))
      ? { ...e, span: call.span }
      : e;
  }
  rejectModifiers(invocation);
  if (fn.kind === 'sql') return callSqlFunction(fn, invocation, call.span, env, resolve);
  return {
    kind: 'PythonUdf',
    name: at(fn.name, -1),
    args: invocation.args,
    argumentNames: invocation.argumentNames,
    type: withoutCharTypes(fn.returns),
    deterministic: fn.deterministic,
    resultId: env.context.nextId(),
    span: call.span,
  };
}

/** BETWEEN as two comparisons, each of which resolves the value for itself. */
function spelledOut({ name, args, span }: FunctionCall): Expr | undefined {
  const [value, low, high] = args;
  if (name.length > 1 || !value || !low || !high || args.length > 3) return undefined;
  const binary = (operator: BinaryOperator, left: Expr, right: Expr): Expr => ({
    kind: 'Binary',
    operator,
    left,
    right,
    span,
  });
  return binary('and', binary('>=', value, low), binary('<=', value, high));
}

export function resolveCall(call: FunctionCall, outerScope: Scope, resolve: Resolver): Expression {
  const { env, findInAggregate } = outerScope;
  const name = at(call.name, -1).toLowerCase();
  if (isTimeWindowCall(call) && !env.catalog.scalarFunction(call.name)) {
    if (!outerScope.timeWindow) throw unsupported(`${name}() outside a select list or GROUP BY`, call.span);
    return outerScope.timeWindow(call, resolveList(call.args, outerScope, resolve));
  }
  const comparisons = name === 'between' && env.context.spark.has('spellsOutBetween') && spelledOut(call);
  if (comparisons) return withinSizeLimit(resolve(comparisons, outerScope), 'Expanding nested uses of BETWEEN');
  const fn = findFunction(call, env);
  const aggregates = findInAggregate && !call.over && fn.kind === 'custom' && fn.builder.aggregates;
  const scope = aggregates ? { ...outerScope, find: findInAggregate, findForSubquery: findInAggregate } : outerScope;
  const order = (items: readonly SortItem[]): SortOrder[] =>
    items.map((item) => sortOrder(resolve(item.child, scope), item));
  const invocation: Invocation = {
    name,
    argumentNames: argumentNames(name, call.args),
    args: resolveArguments(call, fn, scope, resolve),
    distinct: call.distinct,
    filter: call.filter && resolve(call.filter, scope),
    ignoreNulls: call.ignoreNulls,
    withinGroup: call.withinGroup && order(call.withinGroup),
    windowOrder: call.over && order(call.over.orderBy),
  };
  if (fn.kind === 'python' && scope.lambdaVariables) {
    throw new SqlError(
      'UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF',
      `A lambda cannot call the Python function \`${name}\`.`,
    );
  }
  if (fn.kind === 'sql' && invocation.args.some((arg) => findKind(arg, 'LambdaVariable') && !findKind(arg, 'Lambda'))) {
    const message = `Spark cannot pass the parameter of a lambda to the SQL function \`${name}\`.`;
    throw new SqlError('MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT', message);
  }
  const resolved = invoke(fn, invocation, call, env, resolve);
  if (!call.over) {
    if (isGenerator(resolved) && call !== scope.generator)
      throw misplacedGenerator(resolved, scope.generator !== undefined);
    checkAggregateCall(resolved);
    return resolved;
  }
  const partition = call.over.partitionBy.map((key) => resolve(key, scope));
  checkWindowCall(resolved, partition);
  const windowOrder = invocation.windowOrder ?? [];
  const frame = resolveFrame(resolved, call.over, windowOrder, scope, resolve);
  return { kind: 'WindowExpression', call: resolved, partition, order: windowOrder, frame, span: call.span };
}
